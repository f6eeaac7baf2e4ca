; One mul.hi result is added to a sum four times, and ptxas adds it twice. The machine code must agree with the
; PTX.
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
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %product = mul i64 %x, %y
  %top = lshr i64 %product, 32
  %step = trunc i64 %top to i32
  %once = add i32 %c, %step
  %twice = add i32 %once, %step
  %thrice = add i32 %twice, %step
  %r = add i32 %thrice, %step
  store i32 %r, ptr %po
  ret void
}
