; ptxas takes an arithmetic shift of a value that it knows to be negative for a logical one, and folds the
; unsigned comparison to true. The machine code must agree with the PTX.
; REQUIRES: cuda
; RUN: %llc -O3 -mcpu=sm_90 %s -o %t.ptx
; RUN: %check-sass %t.ptx --rows 150

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %in, ptr %out) {
  %row = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %pa = getelementptr [8 x i32], ptr %in, i32 %row
  %pb = getelementptr i32, ptr %pa, i32 2
  %pc = getelementptr i32, ptr %pa, i32 4
  %po = getelementptr [8 x i32], ptr %out, i32 %row
  %a = load i32, ptr %pa
  %b = load i32, ptr %pb
  %c = load i32, ptr %pc
  %negative = or i32 %a, -1342177280
  %eighth = ashr i32 %negative, 3
  %low = icmp ult i32 %eighth, -134217728
  %r = select i1 %low, i32 %b, i32 %c
  store i32 %r, ptr %po
  ret void
}
