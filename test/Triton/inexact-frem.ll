; On request, frem gives the bits that stock LLVM gives.
;
; RUN: %llc -mcpu=sm_90 -ptxfold-inexact-frem < %s | %assemble \
; RUN:   | FileCheck %s --implicit-check-not=bra
; RUN: %same-as-stock %s -ptxfold-inexact-frem
; RUN: not %same-as-stock %s 2>&1 | FileCheck %s --check-prefix=EXACT
; EXACT: single differs for

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: single(
; CHECK: div.rn.f32
; CHECK: cvt.rzi.f32.f32
; CHECK: fma.rn.f32
define float @single(float %x, float %y) {
  %r = frem float %x, %y
  ret float %r
}

define half @narrow(float %x, float %y) {
  %a = fptrunc float %x to half
  %b = fptrunc float %y to half
  %r = frem half %a, %b
  ret half %r
}

define double @wide(float %x, float %y) {
  %a = fpext float %x to double
  %b = fpext float %y to double
  %r = frem double %a, %b
  ret double %r
}
