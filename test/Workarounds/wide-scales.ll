; No 64-bit term is scaled by 2^32 in steps. machine-code.test runs the SASS.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 < %s | FileCheck %s

; CHECK-LABEL: scaled_in_a_loop(
; CHECK: prmt.b32
define i64 @scaled_in_a_loop(i64 %a, i64 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %h = phi i64 [ 1, %entry ], [ %r, %loop ]
  %scaled = mul i64 %h, 768
  %r = add i64 %scaled, %a
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret i64 %r
}

; CHECK-LABEL: doubled_in_a_loop(
; CHECK: prmt.b32
define i64 @doubled_in_a_loop(i64 %a, i64 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %h = phi i64 [ 1, %entry ], [ %r, %loop ]
  %sum = add i64 %a, %h
  %twice = add i64 %sum, %h
  %r = add i64 %twice, 5
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 40
  br i1 %more, label %loop, label %done
done:
  ret i64 %r
}

; CHECK-LABEL: scaled_by_32_bits(
; CHECK: prmt.b32
define i64 @scaled_by_32_bits(i64 %a, i64 %b) {
  %x = mul i64 %a, 196608
  %sum = add i64 %x, %b
  %y = mul i64 %sum, 196608
  %r = add i64 %y, %a
  ret i64 %r
}

; The count is a constant once ptxas has unrolled the outer loop.
; CHECK-LABEL: count_from_a_difference(
; CHECK: prmt.b32
define i64 @count_from_a_difference(i64 %a, i64 %b) {
entry:
  %start = trunc i64 %a to i32
  br label %outer
outer:
  %j = phi i32 [ %start, %entry ], [ %j.next, %latch ]
  %trip = phi i32 [ 0, %entry ], [ %trip.next, %latch ]
  %sum = phi i64 [ %b, %entry ], [ %sum.next, %latch ]
  %gone = sub i32 %j, %start
  %wide = zext i32 %gone to i64
  %first = add i64 %wide, 1
  %more.bits = add i64 %wide, 20
  %count = and i64 %more.bits, 63
  br label %inner
inner:
  %i = phi i32 [ 0, %outer ], [ %next, %inner ]
  %h = phi i64 [ %first, %outer ], [ %r, %inner ]
  %scaled = shl i64 %h, %count
  %term = add i64 %scaled, %a
  %r = add i64 %term, 1
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %inner, label %latch
latch:
  %sum.next = xor i64 %sum, %r
  %j.next = add i32 %j, 2
  %trip.next = add i32 %trip, 1
  %again = icmp ult i32 %trip.next, 6
  br i1 %again, label %outer, label %done
done:
  ret i64 %sum.next
}

; Near misses: 31 bits, an odd factor, and a pointer's steps.
; CHECK-LABEL: scaled_by_31_bits(
; CHECK-NOT: prmt
define i64 @scaled_by_31_bits(i64 %a, i64 %b) {
  %x = mul i64 %a, 196608
  %sum = add i64 %x, %b
  %y = mul i64 %sum, 98304
  %r = add i64 %y, %a
  ret i64 %r
}

define i64 @odd_factor(i64 %a, i64 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %h = phi i64 [ 1, %entry ], [ %r, %loop ]
  %scaled = mul i64 %h, 31
  %r = add i64 %scaled, %a
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 40
  br i1 %more, label %loop, label %done
done:
  ret i64 %r
}

define i64 @stepped_twice(i64 %a, i64 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %h = phi i64 [ 1, %entry ], [ %r, %loop ]
  %step = shl i64 %a, 2
  %once = add i64 %h, %step
  %r = add i64 %once, %step
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 40
  br i1 %more, label %loop, label %done
done:
  ret i64 %r
}
