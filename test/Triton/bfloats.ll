; A bfloat in the high half of a word is extended by a mask.
;
; RUN: %llc -mcpu=sm_90 < %s | %assemble | FileCheck %s
; RUN: %same-as-stock %s
; RUN: %llc -mcpu=sm_90 -ptxfold-combine-arithmetic=false < %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; OFF-NOT: -65536

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: high_bfloat(
; CHECK: and.b32 {{.*}}, -65536
; CHECK-NOT: cvt
; CHECK: ret;
define float @high_bfloat(i32 %halves) {
  %pair = bitcast i32 %halves to <2 x bfloat>
  %swapped = shufflevector <2 x bfloat> %pair, <2 x bfloat> poison, <2 x i32> <i32 1, i32 0>
  %high = extractelement <2 x bfloat> %swapped, i32 0
  %x = fpext bfloat %high to float
  %y = fadd float %x, 0.0
  ret float %y
}

; CHECK-LABEL: both_bfloats(
; CHECK: and.b32 {{.*}}, -65536
define float @both_bfloats(i32 %halves) {
  %pair = bitcast i32 %halves to <2 x bfloat>
  %wide = fpext <2 x bfloat> %pair to <2 x float>
  %low = extractelement <2 x float> %wide, i32 0
  %high = extractelement <2 x float> %wide, i32 1
  %x = fsub float %low, %high
  ret float %x
}

; CHECK-LABEL: low_bfloat(
; CHECK-NOT: -65536
; CHECK: ret;
define float @low_bfloat(i32 %word) {
  %pair = bitcast i32 %word to <2 x bfloat>
  %low = extractelement <2 x bfloat> %pair, i32 0
  %x = fpext bfloat %low to float
  ret float %x
}

; The same holds for the assembly of cuda_bf16.h.
; CHECK-LABEL: in_assembly(
; CHECK: and.b32 {{.*}}, -65536;
; CHECK-NOT: bf16
; CHECK: ret;
define float @in_assembly(i32 %halves) {
  %shifted = lshr i32 %halves, 16
  %high = trunc i32 %shifted to i16
  %low = trunc i32 %halves to i16
  %x = call float asm "{ cvt.f32.bf16 $0, $1;}\0A", "=f,h"(i16 %high)
  %y = call float asm "{ mov.b32 $0, {0,$1};}\0A", "=f,h"(i16 %low)
  %r = fsub float %x, %y
  ret float %r
}

; CHECK-LABEL: odd_lane(
; CHECK: and.b32 {{.*}}, -65536;
define float @odd_lane(i64 %words) {
  %lanes = bitcast i64 %words to <4 x i16>
  %high = extractelement <4 x i16> %lanes, i32 3
  %low = extractelement <4 x i16> %lanes, i32 2
  %x = call float asm "{ cvt.f32.bf16 $0, $1;}\0A", "=f,h"(i16 %high)
  %y = call float asm "{ cvt.f32.bf16 $0, $1;}\0A", "=f,h"(i16 %low)
  %r = fsub float %x, %y
  ret float %r
}

; CHECK-LABEL: high_half(
; CHECK: cvt.f32.f16
define float @high_half(i32 %word) {
  %shifted = lshr i32 %word, 16
  %high = trunc i32 %shifted to i16
  %x = call float asm "{ cvt.f32.f16 $0, $1;}\0A", "=f,h"(i16 %high)
  ret float %x
}
