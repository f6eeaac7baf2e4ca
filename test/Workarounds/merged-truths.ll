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
