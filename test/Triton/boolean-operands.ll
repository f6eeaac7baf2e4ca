; A true boolean in a wider operand of assembly is all ones, as under Triton.
; RUN: %llc -mcpu=sm_90 < %s | %assemble > %t.ptx
; RUN: python3 -c 'open(r"%t.bin", "wb").write(bytes(4))'
; RUN: ptxfold-run %t.ptx --kernel relu buf:%t.bin i32:406
; RUN: od -An -td4 %t.bin | FileCheck %s --match-full-lines
; CHECK: 406

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @relu(ptr %out, i32 %x) {
  %positive = icmp sgt i32 %x, 0
  %y = call i32 asm "and.b32 $0, $1, $2;", "=r,r,r"(i32 %x, i1 %positive)
  store i32 %y, ptr %out
  ret void
}
