; A loop of constant count tests its incremented counter, as ptxas requires.
; RUN: opt -passes=ptxfold-expose-trip-counts -S %s | FileCheck %s
; RUN: opt -passes=ptxfold-expose-trip-counts -S %s -ptxfold-expose-constant-counts=false \
; RUN:   | FileCheck %s --check-prefix=OFF --implicit-check-not='icmp ne'
; OFF: icmp ult i32 %last, 1020

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @unrolled(
; CHECK: [[MORE:%[0-9]+]] = icmp ne i32 %next, 1024
; CHECK: br i1 [[MORE]], label %loop, label %exit
define void @unrolled(ptr %p, i32 %given) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %last = add i32 %i, 28
  %next = add i32 %i, 32
  %test = icmp ult i32 %last, 1020
  br i1 %test, label %loop, label %exit
exit:
  ret void
}

; The iterations have 3, 13, ..., 103.
; CHECK-LABEL: @exits_on_true(
; CHECK: [[MORE:%[0-9]+]] = icmp ne i32 %next, 113
; CHECK: br i1 [[MORE]], label %loop, label %exit
define void @exits_on_true(ptr %p, i32 %given) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 3, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %last = add i32 %i, 5
  %next = add i32 %i, 10
  %test = icmp sgt i32 %last, 100
  br i1 %test, label %exit, label %loop
exit:
  ret void
}

; Near misses: the last increment wraps, and the start is unknown.
; CHECK-LABEL: @wraps(
; CHECK: icmp slt i8 %last, 124
define void @wraps(ptr %p, i8 %given) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  store volatile i8 %i, ptr %p
  %last = add i8 %i, 28
  %next = add i8 %i, 32
  %test = icmp slt i8 %last, 124
  br i1 %test, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @unknown_start(
; CHECK: icmp ult i32 %last, 1020
define void @unknown_start(ptr %p, i32 %given) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %given, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %last = add i32 %i, 28
  %next = add i32 %i, 32
  %test = icmp ult i32 %last, 1020
  br i1 %test, label %loop, label %exit
exit:
  ret void
}
