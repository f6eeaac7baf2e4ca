; A product is fused only if nothing else uses it. libdevice's powf corrects the
; error of a rounded product, and is 28 ulp off if one use is not rounded.
;
; RUN: %llc -mcpu=sm_90 -fp-contract=fast < %s | %assemble | FileCheck %s
; RUN: %llc -mcpu=sm_90 -fp-contract=fast -ptxfold-fuse-shared-products < %s \
; RUN:   | FileCheck %s --check-prefix=SHARED

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: // @one_use
; CHECK-NOT: mul
; CHECK: fma.rn.f32
define float @one_use(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %sum = fadd float %product, %c
  ret float %sum
}

; CHECK-LABEL: // @remainder
; CHECK: mul.f32 [[PRODUCT:%r[0-9]+]],
; CHECK: sub.f32 {{%r[0-9]+}}, {{%r[0-9]+}}, [[PRODUCT]];
; SHARED-LABEL: // @remainder
; SHARED: fma.rn.f32
define float @remainder(float %a, float %b, float %c, ptr %out) {
  %product = fmul float %a, %b
  store float %product, ptr %out
  %rest = fsub float %c, %product
  ret float %rest
}

; Without .rn, ptxas fuses these, since every use is a sum.
; CHECK-LABEL: // @only_sums
; CHECK: mul.f64
; CHECK-DAG: add.f64
; CHECK-DAG: sub.f64
define double @only_sums(double %a, double %b, double %c, ptr %out) {
  %product = fmul double %a, %b
  %sum = fadd double %c, %product
  store double %sum, ptr %out
  %rest = fsub double %c, %product
  ret double %rest
}
