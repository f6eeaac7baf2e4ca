; 16-bit values are negated in 32 bits. machine-code.test runs the SASS.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 < %s \
; RUN:   | FileCheck %s --implicit-check-not=neg.s16 --implicit-check-not=abs.s16

define i16 @saturate(i16 %x) {
  %r = call i16 @llvm.ssub.sat.i16(i16 0, i16 %x)
  ret i16 %r
}

; CHECK-LABEL: widen(
; CHECK: neg.s32 [[N:%r[0-9]+]]
; CHECK: cvt.u16.u32 {{.*}}, [[N]];
define i32 @widen(i16 %x) {
  %n = sub i16 0, %x
  %w = sext i16 %n to i32
  ret i32 %w
}

; CHECK-LABEL: magnitude(
; CHECK: abs.s32 [[A:%r[0-9]+]]
; CHECK: cvt.u16.u32 {{.*}}, [[A]];
define i32 @magnitude(i16 %x) {
  %n = call i16 @llvm.abs.i16(i16 %x, i1 false)
  %w = sext i16 %n to i32
  ret i32 %w
}

define i32 @byte_magnitude(i8 %x) {
  %n = call i8 @llvm.abs.i8(i8 %x, i1 false)
  %w = sext i8 %n to i32
  ret i32 %w
}

; The first copy of the loop has 0 - a.
; CHECK-LABEL: subtracted_from_counter(
; CHECK: sub.u32
define i32 @subtracted_from_counter(i16 %a) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %r, %loop ]
  %short = trunc i32 %i to i16
  %difference = sub i16 %short, %a
  %term = sext i16 %difference to i32
  %r = add i32 %sum, %term
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret i32 %r
}
