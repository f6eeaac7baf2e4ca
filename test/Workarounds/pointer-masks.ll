; infer-address-spaces crashes on a chain of llvm.ptrmask.
; RUN: %llc -mcpu=sm_90 %s -o - | %assemble > %t.ptx
; RUN: FileCheck %s < %t.ptx
; RUN: python3 -c 'open(r"%t.bin", "wb").write(bytes(4))'
; RUN: ptxfold-run %t.ptx --kernel masks buf:%t.bin i64:7
; RUN: od -An -td4 %t.bin | grep -w 26

target triple = "nvptx64-nvidia-cuda"

@Words = internal addrspace(3) global [8 x i32] undef, align 16

; Offset 7 is masked to 4, and offset 12 to 8.
; CHECK-COUNT-2: ld.shared
define ptx_kernel void @masks(ptr %out, i64 %offset) {
  store <4 x i32> <i32 1, i32 20, i32 6, i32 300>, ptr addrspace(3) @Words
  %base = addrspacecast ptr addrspace(3) @Words to ptr
  %start = getelementptr inbounds i8, ptr %base, i64 %offset
  %first = call ptr @llvm.ptrmask(ptr %start, i64 -4)
  %next = getelementptr inbounds i8, ptr %first, i64 8
  %second = call ptr @llvm.ptrmask(ptr %next, i64 -8)
  %x = load i32, ptr %first
  %y = load i32, ptr %second
  %sum = add i32 %x, %y
  store i32 %sum, ptr %out
  ret void
}
