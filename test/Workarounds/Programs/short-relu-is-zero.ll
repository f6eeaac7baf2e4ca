; From sm_90 on, ptxas gets the test of a 16-bit maximum against its constant operand wrong. max(x, 0) == 0 must
; hold exactly when x is not positive.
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
  %x = trunc i32 %a to i16
  %relu = call i16 @llvm.smax.i16(i16 %x, i16 0)
  %dead = icmp eq i16 %relu, 0
  %r = select i1 %dead, i32 %b, i32 %c
  store i32 %r, ptr %po
  ret void
}
