; A 16-bit min or max is not compared directly. machine-code.test runs the SASS.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 -mattr=+ptx80 < %s | FileCheck %s

; CHECK-LABEL: clamped_to_bound(
; CHECK: min.u16
; CHECK: prmt.b32
; CHECK: setp.eq.s16
define i32 @clamped_to_bound(i16 %a, i32 %b, i32 %c) {
  %m = call i16 @llvm.umin.i16(i16 %a, i16 5)
  %full = icmp eq i16 %m, 5
  %r = select i1 %full, i32 %b, i32 %c
  ret i32 %r
}

; CHECK-LABEL: clamped_half(
; CHECK: max.s16x2
; CHECK: prmt.b32
define i32 @clamped_half(<2 x i16> %a, i32 %b, i32 %c) {
  %m = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %a, <2 x i16> <i16 5, i16 5>)
  %high = extractelement <2 x i16> %m, i32 1
  %full = icmp eq i16 %high, 5
  %whole = bitcast <2 x i16> %m to i32
  %r = select i1 %full, i32 %b, i32 %whole
  ret i32 %r
}

; CHECK-LABEL: clamped_to_counter(
; CHECK: max.s16
; CHECK: prmt.b32
define i16 @clamped_to_counter(i16 %a, i16 %b, i16 %c) {
entry:
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i16 [ 0, %entry ], [ %r, %loop ]
  %m = call i16 @llvm.smax.i16(i16 %a, i16 %i)
  %full = icmp eq i16 %m, %i
  %term = select i1 %full, i16 %b, i16 %c
  %r = add i16 %sum, %term
  %next = add i16 %i, 1
  %more = icmp slt i16 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret i16 %r
}

; Near misses: a chain that is not compared, and a test of 32 bits.
; CHECK-LABEL: clamped_untested(
; CHECK-NOT: prmt
define i16 @clamped_untested(i16 %a, i16 %b, i32 %c) {
  %m = call i16 @llvm.smax.i16(i16 %a, i16 5)
  %n = call i16 @llvm.smax.i16(i16 %m, i16 %b)
  %wide = call i32 @llvm.smax.i32(i32 %c, i32 5)
  %full = icmp eq i32 %wide, 5
  %r = select i1 %full, i16 %n, i16 %b
  ret i16 %r
}
