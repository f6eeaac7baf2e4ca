; A 32-bit high product is a mad.hi with no addend. machine-code.test runs the SASS.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 -mattr=+ptx80 < %s | FileCheck %s

; CHECK-LABEL: added_in_a_loop(
; CHECK: mad.hi.u32 {{.*}}, 0;
define i32 @added_in_a_loop(i32 %a, i32 %b, i32 %c) {
entry:
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %product = mul i64 %x, %y
  %top = lshr i64 %product, 32
  %step = trunc i64 %top to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %c, %entry ], [ %r, %loop ]
  %r = add i32 %sum, %step
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 40
  br i1 %more, label %loop, label %done
done:
  ret i32 %r
}

; CHECK-LABEL: high_intrinsic(
; CHECK: mad.hi.s32 {{.*}}, 0;
define i32 @high_intrinsic(i32 %a, i32 %b, i32 %c) {
  %step = call i32 @llvm.nvvm.mulhi.i(i32 %a, i32 %b)
  %once = add i32 %c, %step
  %twice = add i32 %once, %step
  %thrice = add i32 %twice, %step
  %r = add i32 %thrice, %step
  ret i32 %r
}

; The same chain, in the high word of 64 bits.
; CHECK-LABEL: high_sums(
; CHECK: mul.wide.s32
; CHECK: prmt.b32
define i64 @high_sums(i32 %a, i32 %b, i64 %c) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %product = mul i64 %x, %y
  %start = and i64 %c, -4294967296
  %once = add i64 %product, %start
  %high = and i64 %once, -4294967296
  %twice = add i64 %product, %high
  %r = and i64 %twice, -4294967296
  ret i64 %r
}

; Near miss.
; CHECK-LABEL: high_wide(
; CHECK-NOT: prmt
; CHECK: mul.hi.u64
define i64 @high_wide(i64 %a, i64 %b, i64 %c) {
  %step = call i64 @llvm.nvvm.mulhi.ull(i64 %a, i64 %b)
  %once = add i64 %c, %step
  %twice = add i64 %once, %step
  %thrice = add i64 %twice, %step
  %r = add i64 %thrice, %step
  ret i64 %r
}
