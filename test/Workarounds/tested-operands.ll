; A value that a branch compares for equality is not complemented or split
; directly. machine-code.test runs the SASS.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 -mattr=+ptx80 < %s | FileCheck %s

; CHECK-LABEL: complement_in_case(
; CHECK: prmt.b32 [[O:%r[0-9]+]], {{.*}}, 0, 12816
; CHECK-NEXT: not.b32 {{.*}}, [[O]]
define i32 @complement_in_case(i32 %a, i32 %b) {
entry:
  %n = xor i32 %a, -1
  %one = icmp eq i32 %a, 1
  br i1 %one, label %then, label %else
then:
  %r = xor i32 %b, %n
  ret i32 %r
else:
  %s = mul i32 %b, %n
  ret i32 %s
}

; CHECK-LABEL: complement_wide(
; CHECK-COUNT-2: prmt.b32
; CHECK: not.b64
define i64 @complement_wide(i64 %a, i64 %b) {
entry:
  %n = xor i64 %a, -1
  %one = icmp eq i64 %a, 1
  br i1 %one, label %then, label %else
then:
  %r = and i64 %b, %n
  ret i64 %r
else:
  ret i64 %n
}

; The mask is -1 in the first copy of the loop.
; CHECK-LABEL: complement_by_counter(
; CHECK: prmt.b32
define i32 @complement_by_counter(i32 %a, i32 %b, i32 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ -1, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %r, %latch ]
  %n = xor i32 %a, %i
  %one = icmp eq i32 %a, 1
  br i1 %one, label %then, label %latch
then:
  %masked = and i32 %b, %n
  %mixed = call i32 asm sideeffect "add.u32 $0, $1, $2;", "=r,r,r"(i32 %masked, i32 %c)
  br label %latch
latch:
  %term = phi i32 [ %mixed, %then ], [ %c, %loop ]
  %r = add i32 %sum, %term
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret i32 %r
}

; The tested value is the complemented one in the first copy of the loop.
; CHECK-LABEL: complement_of_sum(
; CHECK: prmt.b32
define i32 @complement_of_sum(i32 %a, i32 %b, i32 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %r, %latch ]
  %n = xor i32 %a, -1
  %moved = add i32 %a, %i
  %one = icmp eq i32 %moved, 1
  br i1 %one, label %then, label %latch
then:
  %masked = and i32 %b, %n
  %mixed = call i32 asm sideeffect "add.u32 $0, $1, $2;", "=r,r,r"(i32 %masked, i32 %c)
  br label %latch
latch:
  %term = phi i32 [ %mixed, %then ], [ %c, %loop ]
  %r = add i32 %sum, %term
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i32 %r
}

; CHECK-LABEL: count_in_case(
; CHECK: prmt.b32
define i64 @count_in_case(i64 %a, i64 %b) {
entry:
  %small = icmp eq i64 %a, 1
  br i1 %small, label %then, label %else
then:
  %same = call i64 @llvm.nvvm.move.i64(i64 %a)
  %r = call i64 @llvm.ctpop.i64(i64 %same)
  ret i64 %r
else:
  ret i64 %b
}

; CHECK-LABEL: half_in_case(
; CHECK: prmt.b32
define i32 @half_in_case(i32 %a, i32 %b) {
entry:
  %small = icmp eq i32 %a, 1
  br i1 %small, label %then, label %else
then:
  %same = call i32 @llvm.nvvm.move.i32(i32 %a)
  %pair = bitcast i32 %same to <2 x i16>
  %high = extractelement <2 x i16> %pair, i32 1
  %square = mul i16 %high, %high
  %r = sext i16 %square to i32
  ret i32 %r
else:
  ret i32 %b
}

; Near misses: a test of order, a test of another value, and a select.
; CHECK-LABEL: complement_untested(
; CHECK-NOT: prmt
define i32 @complement_untested(i32 %a, i32 %b, i32 %c) {
entry:
  %n = xor i32 %a, -1
  %small = icmp slt i32 %a, 7
  br i1 %small, label %next, label %else
next:
  %one = icmp eq i32 %b, 1
  br i1 %one, label %then, label %else
then:
  %two = icmp eq i32 %a, 2
  %r = select i1 %two, i32 %c, i32 %n
  ret i32 %r
else:
  ret i32 %n
}
