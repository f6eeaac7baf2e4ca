; A branch that mostly chooses constants becomes selects.
;
; RUN: %llc -mcpu=sm_90 < %s | %assemble | FileCheck %s
; RUN: %same-as-stock %s
; RUN: %llc -mcpu=sm_90 -ptxfold-select-constants=false < %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; OFF-NOT: selp

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: coefficients(
; CHECK-NOT: bra
; CHECK-COUNT-5: selp
; CHECK-NOT: bra
; CHECK: ret;
define float @coefficients(float %x) {
entry:
  %big = fcmp oge float %x, 1.0
  br i1 %big, label %join, label %small
small:
  %square = fmul float %x, %x
  br label %join
join:
  %t = phi float [ %x, %entry ], [ %square, %small ]
  %a = phi float [ 1.0, %entry ], [ 5.0, %small ]
  %b = phi float [ 2.0, %entry ], [ 6.0, %small ]
  %c = phi float [ 7.0, %small ], [ 3.0, %entry ]
  %d = phi float [ 4.0, %entry ], [ 8.0, %small ]
  %p = call float @llvm.fma.f32(float %a, float %t, float %b)
  %q = call float @llvm.fma.f32(float %p, float %t, float %c)
  %r = call float @llvm.fma.f32(float %q, float %t, float %d)
  ret float %r
}

; CHECK-LABEL: costly_arm(
; CHECK: bra
; CHECK: div.rn.f32
define float @costly_arm(float %x) {
entry:
  %big = fcmp oge float %x, 1.0
  br i1 %big, label %join, label %small
small:
  %inverse = fdiv float 3.0, %x
  br label %join
join:
  %t = phi float [ %x, %entry ], [ %inverse, %small ]
  %a = phi float [ 1.0, %entry ], [ 5.0, %small ]
  %b = phi float [ 2.0, %entry ], [ 6.0, %small ]
  %c = phi float [ 3.0, %entry ], [ 7.0, %small ]
  %d = phi float [ 4.0, %entry ], [ 8.0, %small ]
  %p = call float @llvm.fma.f32(float %a, float %t, float %b)
  %q = call float @llvm.fma.f32(float %p, float %t, float %c)
  %r = call float @llvm.fma.f32(float %q, float %t, float %d)
  ret float %r
}
