; ptxas cannot see 1.0f and -1 meet. machine-code.test runs the SASS.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 -mattr=+ptx80 < %s | FileCheck %s

; CHECK-LABEL: one_or_mask(
; CHECK: prmt.b32 {{.*}}, 0, 12816
define i32 @one_or_mask(i32 %a, i32 %b) {
entry:
  %one = icmp eq i32 %a, 1
  br i1 %one, label %join, label %else
else:
  call void asm sideeffect "", ""()
  br label %join
join:
  %r = phi i32 [ 1065353216, %entry ], [ -1, %else ]
  ret i32 %r
}

; The high words are 1.0f and -1.
; CHECK-LABEL: one_or_mask_wide(
; CHECK: prmt.b32 {{.*}}, 0, 12816
define i64 @one_or_mask_wide(i32 %a, i32 %b) {
entry:
  %one = icmp eq i32 %a, 1
  br i1 %one, label %join, label %else
else:
  call void asm sideeffect "", ""()
  br label %join
join:
  %r = phi i64 [ 4575657221408423936, %entry ], [ -7, %else ]
  ret i64 %r
}

; Both constants appear only in the second copy of the loop.
; CHECK-LABEL: truths_from_counter(
; CHECK: prmt.b32 {{.*}}, 0, 12816
define i32 @truths_from_counter(i32 %a, i32 %b, i32 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %r, %latch ]
  %float = sitofp i32 %i to float
  %bits = bitcast float %float to i32
  %same = icmp slt i32 %a, %i
  br i1 %same, label %then, label %latch
then:
  call void asm sideeffect "", ""()
  %less = add i32 %i, -2
  br label %latch
latch:
  %term = phi i32 [ %less, %then ], [ %bits, %loop ]
  %r = add i32 %sum, %term
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret i32 %r
}

; The exits of the unrolled loop merge the two arms of the select.
; CHECK-LABEL: truths_at_exits(
; CHECK: prmt.b32 {{.*}}, 0, 12816
define i32 @truths_at_exits(i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %first = icmp eq i32 %i, 0
  %r = select i1 %first, i32 1065353216, i32 -1
  %found = icmp slt i32 %a, %i
  br i1 %found, label %done, label %latch
latch:
  call void asm sideeffect "", ""()
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i32 %r
}

; CHECK-LABEL: truths_on_the_stack(
; CHECK: prmt.b32 {{.*}}, 0, 12816
define i32 @truths_on_the_stack(i32 %a, i32 %b) {
entry:
  %slots = alloca [2 x i32]
  store i32 1065353216, ptr %slots
  %one = icmp eq i32 %a, 1
  br i1 %one, label %join, label %else
else:
  store i32 -1, ptr %slots
  br label %join
join:
  %r = load volatile i32, ptr %slots
  ret i32 %r
}

; Both inputs are computed from large literals.
; CHECK-LABEL: truths_both_large(
; CHECK: prmt.b32 {{.*}}, 0, 12816
define i32 @truths_both_large(i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %state = phi i32 [ 1, %entry ], [ %step, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %r, %latch ]
  %mask = sub i32 0, %state
  %less = icmp slt i32 %a, 0
  br i1 %less, label %then, label %latch
then:
  call void asm sideeffect "", ""()
  %one = add i32 %state, 1065353215
  br label %latch
latch:
  %term = phi i32 [ %one, %then ], [ %mask, %loop ]
  %r = add i32 %sum, %term
  %step = add i32 %state, 2147483646
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i32 %r
}

; The test makes %a a constant.
; CHECK-LABEL: truths_tested(
; CHECK: prmt.b32 {{.*}}, 0, 12816
define i32 @truths_tested(i32 %a, i32 %b) {
entry:
  %known = icmp eq i32 %a, 1
  br i1 %known, label %then, label %join
then:
  call void asm sideeffect "", ""()
  %one = add i32 %a, 1065353215
  br label %join
join:
  %r = phi i32 [ %one, %then ], [ -1, %entry ]
  ret i32 %r
}

; The first trip multiplies %b by zero.
; CHECK-LABEL: truths_absorbed(
; CHECK: prmt.b32 {{.*}}, 0, 12816
define i32 @truths_absorbed(i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %r, %latch ]
  %less = icmp slt i32 %a, 0
  br i1 %less, label %then, label %latch
then:
  call void asm sideeffect "", ""()
  %z = mul i32 %i, %b
  %y = add i32 %z, 1065353215
  %c = xor i32 %i, 1
  %one = add i32 %y, %c
  br label %latch
latch:
  %term = phi i32 [ %one, %then ], [ -1, %loop ]
  %r = add i32 %sum, %term
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i32 %r
}

; Small literals alone give 1.0f in these three.
; CHECK-LABEL: truths_grown(
; CHECK: prmt.b32 {{.*}}, 0, 12816
define i32 @truths_grown(i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %state = phi i32 [ 16256, %entry ], [ %step, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %r, %latch ]
  %less = icmp slt i32 %a, 0
  br i1 %less, label %then, label %latch
then:
  call void asm sideeffect "", ""()
  br label %latch
latch:
  %term = phi i32 [ %state, %then ], [ -1, %loop ]
  %r = add i32 %sum, %term
  %step = shl i32 %state, 8
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i32 %r
}

; CHECK-LABEL: truths_scaled_twice(
; CHECK: prmt.b32 {{.*}}, 0, 12816
define i32 @truths_scaled_twice(i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %r, %latch ]
  %less = icmp slt i32 %a, 0
  br i1 %less, label %then, label %latch
then:
  call void asm sideeffect "", ""()
  %small = xor i32 %i, 127
  %first = shl i32 %small, 15
  %both = or i32 %first, %i
  %one = shl i32 %both, 8
  br label %latch
latch:
  %term = phi i32 [ %one, %then ], [ -1, %loop ]
  %r = add i32 %sum, %term
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i32 %r
}

; CHECK-LABEL: truths_of_negative(
; CHECK: prmt.b32 {{.*}}, 0, 12816
define i32 @truths_of_negative(i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %r, %latch ]
  %less = icmp slt i32 %a, 0
  br i1 %less, label %then, label %latch
then:
  call void asm sideeffect "", ""()
  %all = sub i32 -1, %i
  %high = lshr i32 %all, 2
  %low = lshr i32 %all, 9
  %one = xor i32 %high, %low
  br label %latch
latch:
  %term = phi i32 [ %one, %then ], [ -1, %loop ]
  %r = add i32 %sum, %term
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i32 %r
}

; Near misses: another constant, a counter from -1, and a product from 1.0f.
; CHECK-LABEL: one_or_other(
; CHECK-NOT: prmt
define i32 @one_or_other(i32 %a, i32 %b) {
entry:
  %one = icmp eq i32 %a, 1
  br i1 %one, label %join, label %else
else:
  call void asm sideeffect "", ""()
  br label %join
join:
  %r = phi i32 [ 1065353216, %entry ], [ -2, %else ]
  ret i32 %r
}

; Nor can they meet in a counter, or where a value is negated.
define i32 @near_inputs(i32 %a, i32 %b) {
entry:
  %low = and i32 %a, 1
  %small = icmp eq i32 %low, 0
  %first = select i1 %small, i32 7, i32 %b
  %start = shl i32 %first, 20
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %trips = phi i32 [ 0, %entry ], [ %more, %loop ]
  call void asm sideeffect "", ""()
  %next = add i32 %i, 3
  %more = add i32 %trips, 1
  %again = icmp ult i32 %more, %low
  br i1 %again, label %loop, label %done
done:
  %less = icmp slt i32 %a, %b
  %negated = sub i32 0, %next
  %r = select i1 %less, i32 %negated, i32 %next
  ret i32 %r
}

define float @product_from_one(i32 %a, i32 %b) {
entry:
  %factor = sitofp i32 %a to float
  br label %loop
loop:
  %i = phi i32 [ -1, %entry ], [ %next, %loop ]
  %product = phi float [ 1.0, %entry ], [ %r, %loop ]
  %r = fmul float %product, %factor
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret float %r
}
