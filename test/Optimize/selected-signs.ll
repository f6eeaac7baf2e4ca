; Sums that InstCombine has turned into selects, and cuda_bf16.h's conversions.
;
; RUN: %llc -mcpu=sm_90 < %s | %assemble | FileCheck %s
; RUN: %same-as-stock %s
; RUN: %llc -mcpu=sm_90 -fp-contract=fast < %s | FileCheck %s --check-prefix=FUSED
; RUN: %llc -mcpu=sm_90 -ptxfold-combine-arithmetic=false < %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; OFF-NOT: {{fma|-65536}}

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: shared_sign(
; CHECK-COUNT-3: fma.rn.f32
define float @shared_sign(float %x, float %y, i1 %c) {
  %nx = fneg float %x
  %s0 = select i1 %c, float %x, float %nx
  %a = fadd float %s0, %y
  %na = fneg float %a
  %s1 = select i1 %c, float %na, float %a
  %b = fadd float %x, %s1
  %nb = fneg float %b
  %s2 = select i1 %c, float %b, float %nb
  %r = fadd float %s2, %a
  ret float %r
}

; The sign would cost the select that it saves.
; CHECK-LABEL: one_sign(
; CHECK-NOT: fma
; CHECK: ret;
define float @one_sign(float %x, float %y, i1 %c) {
  %nx = fneg float %x
  %s = select i1 %c, float %x, float %nx
  %r = fadd float %s, %y
  ret float %r
}

; The last sum makes all NaNs the same.
; CHECK-LABEL: difference_or_negation(
; CHECK: selp.f32 {{.*}}0f80000000
; FUSED-LABEL: difference_or_negation(
; FUSED-NOT: mul
; FUSED: fma.rn.f32
define float @difference_or_negation(float %a, float %b, float %y, i1 %c) {
  %product = fmul float %a, %b
  %difference = fsub float %y, %product
  %negation = fneg float %product
  %s = select i1 %c, float %difference, float %negation
  %r = fadd float %s, %s
  ret float %r
}

; Only fneg keeps the bits of this NaN.
; CHECK-LABEL: not_a_product(
; CHECK-NOT: 0f80000000
; CHECK: ret;
define float @not_a_product(float %x, float %y, i1 %c) {
  %difference = fsub float %y, %x
  %negation = fneg float %x
  %s = select i1 %c, float %difference, float %negation
  %r = fadd float %s, %s
  ret float %r
}

; CHECK-LABEL: high_bfloat(
; CHECK: and.b32 {{.*}}, -65536;
; CHECK-NOT: bf16
; CHECK: ret;
define float @high_bfloat(i32 %halves) {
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
