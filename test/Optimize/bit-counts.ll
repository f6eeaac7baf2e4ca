; A loop that only counts set bits becomes popc.
;
; RUN: %llc -mcpu=sm_90 < %s | FileCheck %s
; RUN: %llc -mcpu=sm_90 -ptxfold-count-bits=false < %s | FileCheck %s --check-prefix=OFF
; OFF-NOT: popc

target triple = "nvptx64-nvidia-cuda"

; The body runs once even for zero.
; CHECK-LABEL: // @bottom_tested
; CHECK: popc.b32
; CHECK: max.u32
; CHECK-NOT: bra
; CHECK: ret;
define i32 @bottom_tested(i32 %start, i32 %first) {
entry:
  br label %loop
loop:
  %word = phi i32 [ %start, %entry ], [ %rest, %loop ]
  %n = phi i32 [ %first, %entry ], [ %next, %loop ]
  %next = add i32 %n, 3
  %less = add i32 %word, -1
  %rest = and i32 %less, %word
  %done = icmp eq i32 %rest, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %next
}

; CHECK-LABEL: // @sums_words
; CHECK-NOT: popc
; CHECK: ret;
define i32 @sums_words(i32 %start) {
entry:
  br label %loop
loop:
  %word = phi i32 [ %start, %entry ], [ %rest, %loop ]
  %n = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %n, %word
  %less = add i32 %word, -1
  %rest = and i32 %less, %word
  %done = icmp eq i32 %rest, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %next
}

; CHECK-LABEL: // @repeats_on_zero
; CHECK-NOT: popc
; CHECK: ret;
define i32 @repeats_on_zero(i32 %start) {
entry:
  br label %loop
loop:
  %word = phi i32 [ %start, %entry ], [ %rest, %loop ]
  %n = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %n, 1
  %less = add i32 %word, -1
  %rest = and i32 %less, %word
  %done = icmp eq i32 %rest, 0
  br i1 %done, label %loop, label %exit
exit:
  ret i32 %next
}

; The last word that was not zero leaves through a phi.
; CHECK-LABEL: // @highest_bit
; CHECK-NOT: popc
; CHECK: and.b32
; CHECK: bra
define i32 @highest_bit(i32 %start) {
entry:
  %empty = icmp eq i32 %start, 0
  br i1 %empty, label %exit, label %loop
loop:
  %word = phi i32 [ %start, %entry ], [ %rest, %loop ]
  %less = add i32 %word, -1
  %rest = and i32 %less, %word
  %done = icmp eq i32 %rest, 0
  br i1 %done, label %exit, label %loop
exit:
  %highest = phi i32 [ 0, %entry ], [ %word, %loop ]
  ret i32 %highest
}
