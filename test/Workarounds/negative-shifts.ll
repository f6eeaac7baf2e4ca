; ptxas cannot see that an operand of shr.s is negative. machine-code.test runs the
; SASS.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 -mattr=+ptx80 < %s | FileCheck %s

; CHECK-LABEL: sign_set(
; CHECK: prmt.b32 [[O:%r[0-9]+]], {{.*}}, 0, 12816
; CHECK-NEXT: shr.s32 {{.*}}, [[O]], 3
define i32 @sign_set(i32 %a, i32 %b, i32 %c) {
  %negative = or i32 %a, -1342177280
  %eighth = ashr i32 %negative, 3
  %low = icmp slt i32 %eighth, -134217728
  %r = select i1 %low, i32 %b, i32 %c
  ret i32 %r
}

; CHECK-LABEL: negative_choice(
; CHECK: prmt.b32
define i32 @negative_choice(i32 %a, i32 %b, i32 %c) {
  %test = icmp slt i32 %a, 0
  %high = or i32 %c, -1342177280
  %negative = select i1 %test, i32 %high, i32 -5
  %eighth = ashr i32 %negative, 3
  %low = icmp ult i32 %eighth, %b
  %r = select i1 %low, i32 %b, i32 %c
  ret i32 %r
}

; CHECK-LABEL: sign_from_counter(
; CHECK: prmt.b32
define i32 @sign_from_counter(i32 %a, i32 %b, i32 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %r, %loop ]
  %top = shl i32 %i, 30
  %x = or i32 %a, %top
  %eighth = ashr i32 %x, 3
  %term = and i32 %eighth, -268435456
  %r = add i32 %sum, %term
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret i32 %r
}

; Near misses: a rounded division, a difference, a field, and a sign alone.
; CHECK-LABEL: unknown_signs(
; CHECK-NOT: prmt
define i32 @unknown_signs(i32 %a, i32 %b, i32 %c) {
  %quotient = sdiv i32 %a, 8
  %less = add i32 %b, -128
  %half = ashr i32 %less, 1
  %top = shl i32 %c, 5
  %field = ashr i32 %top, 12
  %x = or i32 %a, %b
  %sign = ashr i32 %x, 31
  %s = add i32 %quotient, %half
  %t = add i32 %field, %sign
  %r = xor i32 %s, %t
  ret i32 %r
}
