; A prmt fills its low byte with the sign of byte 1, and only that byte is used. ptxas drops the source and gives
; 0; the byte must be 255 when bit 15 is set, as it is with stock LLVM.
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
  %signs = call i32 @llvm.nvvm.prmt(i32 %a, i32 %b, i32 21529)
  %byte = and i32 %signs, 255
  %r = add i32 %byte, 1
  store i32 %r, ptr %po
  ret void
}
