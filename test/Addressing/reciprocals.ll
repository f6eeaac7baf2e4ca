; A reciprocal is shared, and only as precise as its dividends need.
; test/Execution/division.cu runs each form.
;
; RUN: %llc -mtriple=nvptx64 -mcpu=sm_90 < %s | %assemble \
; RUN:   | FileCheck %s --implicit-check-not=rcp. --implicit-check-not=div.

; Up to 2^19, the estimate is enough.
; CHECK-LABEL: small(
; CHECK: rcp.approx.ftz.f32
; CHECK-NOT: mul.wide
; CHECK: mad.hi.u32
define i32 @small(i32 range(i32 0, 524289) %n, i32 %d) {
  %q = udiv i32 %n, %d
  ret i32 %q
}

; CHECK-LABEL: just_not_small(
; CHECK: rcp.approx.ftz.f32
; CHECK: mul.wide.u32
; CHECK: mad.hi.u32
define i32 @just_not_small(i32 range(i32 0, 524290) %n, i32 %d) {
  %q = udiv i32 %n, %d
  ret i32 %q
}

; Only the dividend's sign is unknown.
; CHECK-LABEL: guarded_sign(
; CHECK-NOT: abs.s32
; CHECK: rcp.approx.ftz.f32
; CHECK: abs.s32
; CHECK-NOT: abs.s32
; CHECK: ret;
define i32 @guarded_sign(i32 %n, i32 %d) {
  %positive = icmp sgt i32 %d, 0
  br i1 %positive, label %divide, label %refuse
divide:
  %q = sdiv i32 %n, %d
  ret i32 %q
refuse:
  ret i32 0
}

; CHECK-LABEL: shared_and_hoisted(
; CHECK: rcp.approx.ftz.f32
; CHECK: Loop Header
; CHECK-COUNT-2: mad.hi.u32
define void @shared_and_hoisted(ptr %out, i32 %d, i32 %step) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %q = sdiv i32 %i, %d
  %r = srem i32 %q, %d
  store volatile i32 %r, ptr %out
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A divisor that changes stays in its loop.
; CHECK-LABEL: varying_divisor(
; CHECK: Loop Header
; CHECK: rcp.approx.ftz.f32
define void @varying_divisor(ptr %out, i32 %n, i32 %step) {
entry:
  br label %loop
loop:
  %d = phi i32 [ 1, %entry ], [ %next, %loop ]
  %q = udiv i32 %n, %d
  store volatile i32 %q, ptr %out
  %next = add i32 %d, %step
  %more = icmp slt i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret void
}

; One number is two divisors, if it is read in two ways.
; CHECK-LABEL: both_signs(
; CHECK-COUNT-2: rcp.approx.ftz.f32
define i32 @both_signs(i32 %n, i32 %d) {
  %signed = sdiv i32 %n, %d
  %unsigned = udiv i32 %n, %d
  %both = xor i32 %signed, %unsigned
  ret i32 %both
}
