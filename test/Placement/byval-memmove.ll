; A memmove from a parameter needs no generic address, which sm_52 lacks.
;
; RUN: %llc -mcpu=sm_52 < %s | %assemble > %t.ptx
; RUN: FileCheck %s --implicit-check-not=cvta.param < %t.ptx
; RUN: head -c 16 /dev/zero > %t.out
; RUN: ptxfold-run %t.ptx --kernel=k bytes:01000000020000000300000004000000 \
; RUN:   buf:%t.out i64:12
; RUN: od -An -td4 %t.out | FileCheck %s --check-prefix=RESULT
; RESULT: 1 2 3 0

target triple = "nvptx64-nvidia-cuda"

; CHECK: ld.param.u8
define ptx_kernel void @k(ptr byval([4 x i32]) align 4 %a, ptr %p, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %a, i64 %n, i1 false)
  ret void
}
