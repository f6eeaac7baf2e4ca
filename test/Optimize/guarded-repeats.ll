; A division is shared between two branches on one condition.
;
; RUN: %llc -mcpu=sm_90 < %s | %assemble | FileCheck %s
; RUN: %llc -mcpu=sm_90 -ptxfold-share-guarded=false < %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; OFF-COUNT-2: div.rn
; OFF: .entry other_condition(

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: .entry same(
; CHECK-COUNT-1: div.rn
; CHECK-NOT: div.rn
define ptx_kernel void @same(ptr %out, float %x, float %y, i1 %c, i1 %d) {
  br i1 %c, label %first, label %middle
first:
  %s = fadd float %x, %y
  %a = fdiv float %s, %y
  store volatile float %a, ptr %out
  br label %middle
middle:
  br i1 %c, label %second, label %exit
second:
  %t = fadd float %x, %y
  %b = fdiv float %t, %y
  store volatile float %b, ptr %out
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: .entry other_condition(
; CHECK-COUNT-2: div.rn
; CHECK-NOT: div.rn
define ptx_kernel void @other_condition(ptr %out, float %x, float %y, i1 %c, i1 %d) {
  br i1 %c, label %first, label %middle
first:
  %s = fadd float %x, %y
  %a = fdiv float %s, %y
  store volatile float %a, ptr %out
  br label %middle
middle:
  br i1 %d, label %second, label %exit
second:
  %t = fadd float %x, %y
  %b = fdiv float %t, %y
  store volatile float %b, ptr %out
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: .entry other_edge(
; CHECK-COUNT-2: div.rn
; CHECK-NOT: div.rn
define ptx_kernel void @other_edge(ptr %out, float %x, float %y, i1 %c, i1 %d) {
  br i1 %c, label %first, label %middle
first:
  %s = fadd float %x, %y
  %a = fdiv float %s, %y
  store volatile float %a, ptr %out
  br label %middle
middle:
  br i1 %c, label %exit, label %second
second:
  %t = fadd float %x, %y
  %b = fdiv float %t, %y
  store volatile float %b, ptr %out
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: .entry other_operand(
; CHECK-COUNT-2: div.rn
; CHECK-NOT: div.rn
define ptx_kernel void @other_operand(ptr %out, float %x, float %y, i1 %c, i1 %d) {
  br i1 %c, label %first, label %middle
first:
  %s = fadd float %x, %y
  %a = fdiv float %s, %y
  store volatile float %a, ptr %out
  br label %middle
middle:
  br i1 %c, label %second, label %exit
second:
  %t = fmul float %x, %y
  %b = fdiv float %t, %y
  store volatile float %b, ptr %out
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: .entry first_may_be_skipped(
; CHECK-COUNT-2: div.rn
; CHECK-NOT: div.rn
define ptx_kernel void @first_may_be_skipped(ptr %out, float %x, float %y, i1 %c, i1 %d) {
  br i1 %d, label %head, label %middle
head:
  br i1 %c, label %first, label %middle
first:
  %s = fadd float %x, %y
  %a = fdiv float %s, %y
  store volatile float %a, ptr %out
  br label %middle
middle:
  br i1 %c, label %second, label %exit
second:
  %t = fadd float %x, %y
  %b = fdiv float %t, %y
  store volatile float %b, ptr %out
  br label %exit
exit:
  ret void
}
