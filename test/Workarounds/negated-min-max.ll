; No negation reaches a min or a max directly. machine-code.test runs the SASS.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 < %s | FileCheck %s

; CHECK-LABEL: negated_max(
; CHECK: neg.s32 [[N:%r[0-9]+]]
; CHECK: prmt.b32 [[O:%r[0-9]+]], [[N]], 0, 12816
; CHECK: max.s32 {{.*}}[[O]]
define i32 @negated_max(i32 %a, i32 %b, i32 %c) {
  %n = sub i32 0, %b
  %m = call i32 @llvm.smax.i32(i32 %a, i32 %n)
  %r = call i32 @llvm.smax.i32(i32 %m, i32 %c)
  ret i32 %r
}

define i32 @negated_sum(i32 %a, i32 %b, i32 %c, i32 %d) {
  %sum = add i32 %b, %d
  %n = sub i32 0, %sum
  %m = call i32 @llvm.smax.i32(i32 %a, i32 %n)
  %most = call i32 @llvm.smax.i32(i32 %m, i32 %c)
  %r = xor i32 %most, %sum
  ret i32 %r
}

; CHECK-LABEL: multiplied_min(
; CHECK: prmt.b32
; CHECK: min.s32
define i32 @multiplied_min(i32 %a, i32 %b, i32 %c) {
  %n = mul i32 %b, -1
  %m = call i32 @llvm.smin.i32(i32 %a, i32 %n)
  %r = call i32 @llvm.smin.i32(i32 %m, i32 %c)
  ret i32 %r
}

; CHECK-LABEL: negated_unsigned(
; CHECK: prmt.b32
; CHECK: max.u32
define i32 @negated_unsigned(i32 %a, i32 %b, i32 %c) {
  %n = sub i32 0, %b
  %m = call i32 @llvm.umax.i32(i32 %a, i32 %n)
  %r = call i32 @llvm.umax.i32(i32 %m, i32 %c)
  ret i32 %r
}

; CHECK-LABEL: negated_short(
; CHECK: prmt.b32
; CHECK: max.s16
define i16 @negated_short(i16 %a, i16 %b, i16 %c) {
  %n = sub i16 0, %b
  %m = call i16 @llvm.smax.i16(i16 %a, i16 %n)
  %r = call i16 @llvm.smax.i16(i16 %m, i16 %c)
  ret i16 %r
}

define i8 @negated_byte(i8 %a, i8 %b, i8 %c) {
  %n = sub i8 0, %b
  %m = call i8 @llvm.smin.i8(i8 %a, i8 %n)
  %r = call i8 @llvm.smin.i8(i8 %m, i8 %c)
  ret i8 %r
}

define <2 x i16> @negated_pair(<2 x i16> %a, <2 x i16> %b, <2 x i16> %c) {
  %n = sub <2 x i16> zeroinitializer, %b
  %m = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %a, <2 x i16> %n)
  %r = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %m, <2 x i16> %c)
  ret <2 x i16> %r
}

; CHECK-LABEL: chebyshev(
; CHECK-NOT: neg
; CHECK-COUNT-2: abs.s32
; CHECK: max.s32
define i32 @chebyshev(i32 %a, i32 %b) {
  %x = call i32 @llvm.abs.i32(i32 %a, i1 false)
  %y = call i32 @llvm.abs.i32(i32 %b, i1 false)
  %r = call i32 @llvm.smax.i32(i32 %x, i32 %y)
  ret i32 %r
}

; The terms cancel across blocks, where LLVM's combiner does not look.
; CHECK-LABEL: cancelling_terms(
; CHECK: prmt.b32
define i32 @cancelling_terms(i32 %a, i32 %b, i32 %c) {
  %sum = add i32 %c, %b
  %odd = trunc i32 %a to i1
  br i1 %odd, label %then, label %else
then:
  %n = sub i32 %c, %sum
  %m = call i32 @llvm.smax.i32(i32 %a, i32 %n)
  %r = call i32 @llvm.smax.i32(i32 %m, i32 %c)
  ret i32 %r
else:
  ret i32 %sum
}

; ptxas may unroll the loop, and then has 0 - b in the first copy.
; CHECK-LABEL: first_iteration(
; CHECK: max.s32 [[M:%r[0-9]+]]
; CHECK-NEXT: prmt.b32 {{.*}}, [[M]], 0, 12816
define i32 @first_iteration(i32 %a, i32 %b, i32 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %best = phi i32 [ %c, %entry ], [ %r, %loop ]
  %x = phi i32 [ %b, %entry ], [ %y, %loop ]
  %n = sub i32 %i, %x
  %m = call i32 @llvm.smax.i32(i32 %a, i32 %n)
  %r = call i32 @llvm.smax.i32(i32 %m, i32 %best)
  %y = xor i32 %x, %r
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret i32 %r
}

; ptxas keeps the slot in a register.
define i32 @through_the_stack(i32 %a, i32 %b, i32 %c) {
  %slot = alloca i32
  %n = sub i32 0, %b
  store i32 %n, ptr %slot
  %back = load i32, ptr %slot
  %m = call i32 @llvm.smax.i32(i32 %a, i32 %back)
  %r = call i32 @llvm.smax.i32(i32 %m, i32 %c)
  ret i32 %r
}

; CHECK-LABEL: into_assembly(
; CHECK: prmt.b32
; CHECK: max.s32
define i32 @into_assembly(i32 %a, i32 %b, i32 %c) {
  %n = sub i32 0, %b
  %r = call i32 asm "{.reg .s32 t; max.s32 t, $1, $2; max.s32 $0, t, $3;}", "=r,r,r,r"(i32 %a, i32 %n, i32 %c)
  ret i32 %r
}

; The branch shows ptxas that a is zero.
; CHECK-LABEL: zero_by_branch(
; CHECK: max.s32 [[M:%r[0-9]+]]
; CHECK-NEXT: prmt.b32 {{.*}}, [[M]], 0, 12816
define i32 @zero_by_branch(i32 %a, i32 %b, i32 %c, i32 %d) {
  %zero = icmp eq i32 %a, 0
  br i1 %zero, label %then, label %else
then:
  %n = sub i32 %a, %b
  %m = call i32 @llvm.smax.i32(i32 %d, i32 %n)
  %r = call i32 @llvm.smax.i32(i32 %m, i32 %c)
  ret i32 %r
else:
  ret i32 %c
}

; Near misses: a chain of sums, a difference in the last max, and a clamp.
; CHECK-LABEL: not_fused_wrongly(
; CHECK-NOT: prmt
; CHECK: ret;
define i32 @not_fused_wrongly(i32 %a, i32 %b, i32 %c, i32 %d) {
  %x = add i32 %a, %b
  %y = sub i32 %c, %d
  %m = call i32 @llvm.smax.i32(i32 %x, i32 %c)
  %n = call i32 @llvm.smax.i32(i32 %m, i32 %y)
  %r = call i32 @llvm.smin.i32(i32 %n, i32 %a)
  ret i32 %r
}
