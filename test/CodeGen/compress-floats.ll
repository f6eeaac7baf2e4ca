; The lanes that the mask leaves free are filled from a floating-point splat.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 < %s | %assemble > %t.ptx
; RUN: python3 %S/Inputs/run-words.py k 2 %t.ptx u8:2 \
; RUN:   | FileCheck %s --match-full-lines

; These are the bits of 2.0 and 4.0.
; CHECK: 1073741824
; CHECK-NEXT: 1082130432
define ptx_kernel void @k(ptr %out, i8 %bits) {
  %b = trunc i8 %bits to i2
  %mask = bitcast i2 %b to <2 x i1>
  %r = call <2 x float> @llvm.experimental.vector.compress(
      <2 x float> <float 1.0, float 2.0>, <2 x i1> %mask, <2 x float> splat (float 4.0))
  store <2 x float> %r, ptr %out
  ret void
}
