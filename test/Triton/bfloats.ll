; Local rewrites of arithmetic, each with a near miss.
;
; RUN: %llc -mcpu=sm_90 < %s | %assemble | FileCheck %s
; RUN: %same-as-stock %s
; RUN: %llc -mcpu=sm_90 -ptxfold-combine-arithmetic=false < %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; OFF-NOT: {{mul.wide|ftz.sat.f32 |ex2.approx.ftz|-65536}}

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: both_halves(
; CHECK: mul.wide.u32
; CHECK-NOT: mul.
; CHECK: ret;
define i32 @both_halves(i32 %a, i32 %b) {
  %high = call i32 @llvm.nvvm.mulhi.ui(i32 %a, i32 %b)
  %low = mul i32 %b, %a
  %x = xor i32 %high, %low
  ret i32 %x
}

; CHECK-LABEL: signed_halves(
; CHECK: mul.wide.s32
; CHECK-NOT: mul.
; CHECK: ret;
define i32 @signed_halves(i32 %a) {
  %low = mul i32 %a, -766435501
  %high = call i32 @llvm.nvvm.mulhi.i(i32 -766435501, i32 %a)
  %x = xor i32 %high, %low
  ret i32 %x
}

; CHECK-LABEL: other_product(
; CHECK: mad.hi.u32
define i32 @other_product(i32 %a, i32 %b) {
  %high = call i32 @llvm.nvvm.mulhi.ui(i32 %a, i32 %b)
  %low = mul i32 %a, %a
  %x = xor i32 %high, %low
  ret i32 %x
}

; CHECK-LABEL: saturated(
; CHECK: fma.rn.ftz.sat.f32
; CHECK-NOT: cvt
; CHECK: ret;
define float @saturated(float %a, float %b, float %c) {
  %x = call float @llvm.nvvm.fma.rn.ftz.f(float %a, float %b, float %c)
  %y = call float @llvm.nvvm.saturate.ftz.f(float %x)
  ret float %y
}

; CHECK-LABEL: keeps_denormals(
; CHECK: fma.rn.f32
define float @keeps_denormals(float %a, float %b, float %c) {
  %x = call float @llvm.nvvm.fma.rn.f(float %a, float %b, float %c)
  %y = call float @llvm.nvvm.saturate.ftz.f(float %x)
  ret float %y
}

; CHECK-LABEL: sigmoid(
; CHECK-NOT: sub.
; CHECK: ex2.approx.ftz.f32
define float @sigmoid(i32 %halves) {
  %x = bitcast i32 %halves to float
  %negated = fsub float 0.0, %x
  %scaled = fmul float %negated, 0x3FF7154760000000
  %power = call float @llvm.nvvm.ex2.approx.f32(float %scaled)
  %sum = fadd float %power, 1.0
  ret float %sum
}

; CHECK-LABEL: least_addend(
; CHECK: ex2.approx.ftz.f32
define float @least_addend(i32 %halves) {
  %x = bitcast i32 %halves to float
  %power = call float @llvm.nvvm.ex2.approx.f32(float %x)
  %sum = fadd float %power, 0xB9B0000000000000
  ret float %sum
}

; CHECK-LABEL: tiny_addend(
; CHECK: ex2.approx.f32
define float @tiny_addend(float %x) {
  %power = call float @llvm.nvvm.ex2.approx.f32(float %x)
  %sum = fadd float %power, 0x3900000000000000
  ret float %sum
}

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
