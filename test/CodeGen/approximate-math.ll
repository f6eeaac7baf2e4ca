; With the afn flag, exponentials and logarithms are computed in base 2.
; FrontEnds/opencl.test checks their values.
; RUN: split-file %s %t
; RUN: %llc -mcpu=sm_90 < %t/approximate.ll | %assemble | FileCheck %s
; RUN: not %llc -mcpu=sm_90 < %t/exact.ll 2>&1 | FileCheck %s --check-prefix=EXACT

;--- approximate.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: natural(
; CHECK:       lg2.approx.f32
; CHECK:       mul{{.*}} 0f3F317218;
; CHECK:       mul{{.*}} 0f3FB8AA3B;
; CHECK:       ex2.approx.f32
define float @natural(float %x) {
  %l = call afn float @llvm.log(float %x)
  %s = fadd float %l, %x
  %e = call afn float @llvm.exp(float %s)
  ret float %e
}

; CHECK-LABEL:   decimal_halves(
; CHECK-COUNT-2: lg2.approx.f32
; CHECK-COUNT-2: ex2.approx.f32
define <2 x half> @decimal_halves(<2 x half> %x) {
  %l = call afn <2 x half> @llvm.log10(<2 x half> %x)
  %s = fadd <2 x half> %l, %x
  %e = call afn <2 x half> @llvm.exp10(<2 x half> %s)
  ret <2 x half> %e
}

;--- exact.ll
target triple = "nvptx64-nvidia-cuda"

; EXACT: llvm.log.f32 has no PTX instruction
define float @no_flag(float %x) {
  %l = call float @llvm.log(float %x)
  ret float %l
}

; EXACT: llvm.exp.f64 has no PTX instruction
define double @wide(double %x) {
  %e = call afn double @llvm.exp(double %x)
  ret double %e
}
