; A sine and a cosine of one angle share the code that they begin with.
; Execution/sine-and-cosine.cu checks the values of libdevice's functions.
;
; DEFINE: %{opt} = opt -passes=ptxfold-math-calls -S
; RUN: %{opt} %s | FileCheck %s
; RUN: %{opt} %s -ptxfold-pair-sin-cos=false | FileCheck %s --check-prefix=APART
;
; A constant, a flag or a phi differs, or a tail writes memory.
; RUN: sed '/; varies/s/2.0/3.0/' %s | %{opt} | FileCheck %s --check-prefix=APART
; RUN: sed '/; varies/s/fmul/fmul nnan/' %s | %{opt} | FileCheck %s --check-prefix=APART
; RUN: sed '/; varies/s/\[ %%x,/[ 1.0,/' %s | %{opt} | FileCheck %s --check-prefix=APART
; RUN: sed 's/; store/store/' %s | %{opt} | FileCheck %s --check-prefix=APART
; APART-NOT: __nv_sinf__nv_cosf

target triple = "nvptx64-nvidia-cuda"

define internal float @__nv_sinf(float %x) {
entry:
  %slot = alloca float
  %large = fcmp ogt float %x, 1.0
  br i1 %large, label %reduce, label %tail
reduce:
  %less = fmul float %x, 2.0 ; varies
  br label %tail
tail:
  %angle = phi float [ %x, %entry ], [ %less, %reduce ] ; varies
  ; store float 0.0, ptr %slot
  %sine = fadd float %angle, 4.0
  ret float %sine
}

define internal float @__nv_cosf(float %x) {
entry:
  %slot = alloca float
  %large = fcmp ogt float %x, 1.0
  br i1 %large, label %reduce, label %tail
reduce:
  %less = fmul float %x, 2.0
  br label %tail
tail:
  %angle = phi float [ %x, %entry ], [ %less, %reduce ]
  %cosine = fsub float %angle, %x
  ret float %cosine
}

; CHECK-LABEL: @one_angle(
; CHECK: [[BOTH:%.*]] = call { float, float } @__nv_sinf__nv_cosf(float %x)
; CHECK: [[S:%.*]] = extractvalue { float, float } [[BOTH]], 0
; CHECK: [[C:%.*]] = extractvalue { float, float } [[BOTH]], 1
; CHECK: fdiv float [[S]], [[C]]
define float @one_angle(float %x) {
  %c = call float @__nv_cosf(float %x)
  %s = call float @__nv_sinf(float %x)
  %t = fdiv float %s, %c
  ret float %t
}

; CHECK-LABEL: @two_angles(
; CHECK: call float @__nv_cosf(
; CHECK: call float @__nv_sinf(
define float @two_angles(float %x, float %y) {
  %c = call float @__nv_cosf(float %x)
  %s = call float @__nv_sinf(float %y)
  %t = fdiv float %s, %c
  ret float %t
}

; The sine may not be needed.
; CHECK-LABEL: @two_blocks(
; CHECK: call float @__nv_cosf(
; CHECK: call float @__nv_sinf(
define float @two_blocks(float %x, i1 %both) {
  %c = call float @__nv_cosf(float %x)
  br i1 %both, label %more, label %done
more:
  %s = call float @__nv_sinf(float %x)
  ret float %s
done:
  ret float %c
}

; CHECK-LABEL: define internal { float, float } @__nv_sinf__nv_cosf(
; CHECK: fmul
; CHECK-NOT: fmul
; CHECK: [[ANGLE:%.*]] = phi
; CHECK: fadd float [[ANGLE]], 4
; CHECK: fsub float [[ANGLE]], %0
