; The pass that simplifies counters, by itself.
;
; RUN: opt -passes=ptxfold-loop-counters -S %s | FileCheck %s --check-prefix=COUNT

target triple = "nvptx64-nvidia-cuda"

; A counter with no other use counts down.
; COUNT-LABEL: @unknown_count(
; COUNT: %left = phi i32 [ %n, %entry ], [ [[NEXT:%[0-9]+]], %loop ]
; COUNT: [[NEXT]] = add i32 %left, -1
; COUNT: icmp eq i32 [[NEXT]], 0
define void @unknown_count(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %c = phi i32 [0, %entry], [%next, %loop]
  store volatile i32 0, ptr %p
  %next = add i32 %c, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A constant bound needs no register, and ptxas may unroll the loop in full.
; COUNT-LABEL: @known_count(
; COUNT: icmp eq i32 %next, 1000
define void @known_count(ptr %p) {
entry:
  br label %loop
loop:
  %c = phi i32 [0, %entry], [%next, %loop]
  store volatile i32 0, ptr %p
  %next = add i32 %c, 1
  %done = icmp eq i32 %next, 1000
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
