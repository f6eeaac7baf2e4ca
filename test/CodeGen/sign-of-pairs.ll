; Packed arithmetic takes the sign of a lane as a free modifier.
; RUN: %llc -march=nvptx64 -mcpu=sm_100 < %s | %assemble | FileCheck %s

; CHECK-LABEL: as_lanes(
; CHECK-NOT: xor
; CHECK: neg.f32
; CHECK: fma.rn.f32x2
define <2 x float> @as_lanes(float %x, float %y, <2 x float> %a) {
  %n = fneg float %x
  %low = insertelement <2 x float> poison, float %n, i32 0
  %pair = insertelement <2 x float> %low, float %y, i32 1
  %r = call <2 x float> @llvm.fma.v2f32(<2 x float> %a, <2 x float> %a, <2 x float> %pair)
  ret <2 x float> %r
}

; CHECK-LABEL: as_double(
; CHECK: xor.b32
define double @as_double(float %x, float %y, double %a) {
  %n = fneg float %x
  %low = insertelement <2 x float> poison, float %n, i32 0
  %pair = insertelement <2 x float> %low, float %y, i32 1
  %bits = bitcast <2 x float> %pair to double
  %r = fadd double %a, %bits
  ret double %r
}
