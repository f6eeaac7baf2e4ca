; RUN: %llc -march=nvptx64 -mcpu=sm_90 < %s | %assemble \
; RUN:   | FileCheck %s --check-prefixes=CHECK,DEFAULT,HOPPER
; RUN: %llc -march=nvptx64 -mcpu=sm_80 -nvptx-fma-level=0 -nvptx-prec-divf32=1 \
; RUN:   -nvptx-prec-sqrtf32=0 < %s | %assemble | FileCheck %s --check-prefixes=CHECK,OPTIONS,AMPERE
; RUN: %llc -march=nvptx64 -mcpu=sm_52 < %s | %assemble \
; RUN:   | FileCheck %s --check-prefixes=CHECK,DEFAULT,MAXWELL

; Without .rn, ptxas would fuse these.
; CHECK-LABEL: exact(
; CHECK:       mul.rn.f32
; CHECK:       add.rn.f32 {{.*}}, 0f3F800000;
define float @exact(float %a, float %b) {
  %m = fmul float %a, %b
  %r = fadd float %m, 1.0
  ret float %r
}

; CHECK-LABEL: contracted(
; DEFAULT:     fma.rn.f64
; OPTIONS:     mul.rn.f64
; OPTIONS:     add.rn.f64
define double @contracted(double %a, double %b) {
  %m = fmul contract double %a, %b
  %r = fadd contract double %m, %a
  ret double %r
}

; CHECK-LABEL: precision(
; DEFAULT:     sqrt.rn.f32
; DEFAULT:     div.rn.f32
; DEFAULT:     div.approx.f32
; OPTIONS:     sqrt.approx.f32
; OPTIONS:     div.full.f32
; OPTIONS:     div.full.f32
define float @precision(float %a, float %b) {
  %s = call float @llvm.sqrt(float %a)
  %q = fdiv float %s, %b
  %r = fdiv afn float %q, %a
  ret float %r
}

; CHECK-LABEL: inverse_root(
; CHECK:       rsqrt.approx.f32
; CHECK-NEXT:  st.param
define float @inverse_root(float %a) {
  %s = call afn float @llvm.sqrt(float %a)
  %r = fdiv afn float 1.0, %s
  ret float %r
}

; The mode is for f32 alone, and negation is not arithmetic.
; CHECK-LABEL: flushed(
; CHECK:       add.rn.ftz.f32
; CHECK:       xor.b32
; CHECK:       cvt.ftz.f64.f32
; CHECK:       add.rn.f64
define double @flushed(float %a, float %b, ptr %p) "denormal-fp-math-f32"="preserve-sign" {
  %s = fadd float %a, %b
  %n = fneg float %s
  store float %n, ptr %p
  %w = fpext float %s to double
  %r = fadd double %w, 3.0
  ret double %r
}

; CHECK-LABEL: halves(
; HOPPER:      add.rn.f16x2
; AMPERE:      add.rn.f16x2
; MAXWELL-COUNT-2: add.rn.f32
define <2 x half> @halves(<2 x half> %a, <2 x half> %b) {
  %r = fadd <2 x half> %a, %b
  ret <2 x half> %r
}

; CHECK-LABEL: brain_floats(
; HOPPER:      mul.rn.bf16
; AMPERE:      fma.rn.bf16
; MAXWELL:     mul.rn.f32
define bfloat @brain_floats(bfloat %a, bfloat %b) {
  %r = fmul bfloat %a, %b
  ret bfloat %r
}

; What CUDA's 1 / sqrtf(x) becomes without -prec-sqrt.
; CHECK-LABEL: inverse_approximate_root(
; CHECK:       rsqrt.approx.ftz.f32
; CHECK-NEXT:  st.param
define float @inverse_approximate_root(float %a) {
  %s = call float @llvm.nvvm.sqrt.approx.ftz.f(float %a)
  %r = fdiv float 1.0, %s
  ret float %r
}

; CHECK-LABEL: constrained(
; CHECK:       add.rn.f64
; CHECK:       cvt.rmi.f64.f64
; CHECK:       cvt.rzi.s32.f64
define i32 @constrained(double %a) strictfp {
  %s = call double @llvm.experimental.constrained.fadd(double %a, double 1.0, metadata !"round.dynamic", metadata !"fpexcept.strict")
  %f = call double @llvm.experimental.constrained.floor(double %s, metadata !"fpexcept.strict")
  %r = call i32 @llvm.experimental.constrained.fptosi(double %f, metadata !"fpexcept.strict")
  ret i32 %r
}
