; The last branch of an else-if chain in a loop becomes selects.
;
; RUN: opt -mcpu=sm_90 -passes=ptxfold-flatten-branches -verify-dom-info -verify-loop-info -S %s \
; RUN:   | FileCheck %s --implicit-check-not=select
; RUN: opt -mcpu=sm_90 -passes=ptxfold-flatten-branches -ptxfold-flatten-chains=false -S %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; OFF-NOT: select

target triple = "nvptx64-nvidia-cuda"

; ptxas predicates the one branch that is left.
; CHECK-LABEL: @merge(
; CHECK: br i1 %is.equal
; CHECK: [[CHOSEN:%.*]] = select i1 %is.less, i32 %a, i32 %b
; CHECK: phi i32 [ %n, %equal ], [ [[CHOSEN]], %unequal ]
define void @merge(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  %v = load volatile i32, ptr %p
  %is.equal = icmp eq i32 %v, %i
  br i1 %is.equal, label %equal, label %unequal
equal:
  store i32 0, ptr %p
  br label %latch
unequal:
  %is.less = icmp slt i32 %v, %i
  br i1 %is.less, label %less, label %greater
less:
  %a = add nsw i32 %i, 1
  br label %latch
greater:
  %b = add nsw i32 %i, 2
  br label %latch
latch:
  %next = phi i32 [%n, %equal], [%a, %less], [%b, %greater]
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @divides(
; CHECK: br i1 %is.less
define void @divides(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  %v = load volatile i32, ptr %p
  %is.equal = icmp eq i32 %v, %i
  br i1 %is.equal, label %equal, label %unequal
equal:
  store i32 0, ptr %p
  br label %latch
unequal:
  %is.less = icmp slt i32 %v, %i
  br i1 %is.less, label %less, label %greater
less:
  %a = sdiv i32 %i, %v
  br label %latch
greater:
  %b = add nsw i32 %i, 2
  br label %latch
latch:
  %next = phi i32 [%n, %equal], [%a, %less], [%b, %greater]
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @loads(
; CHECK: br i1 %is.less
define void @loads(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  %v = load volatile i32, ptr %p
  %is.equal = icmp eq i32 %v, %i
  br i1 %is.equal, label %equal, label %unequal
equal:
  store i32 0, ptr %p
  br label %latch
unequal:
  %is.less = icmp slt i32 %v, %i
  br i1 %is.less, label %less, label %greater
less:
  %a = load i32, ptr %p
  br label %latch
greater:
  %b = add nsw i32 %i, 2
  br label %latch
latch:
  %next = phi i32 [%n, %equal], [%a, %less], [%b, %greater]
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
