; 64-bit scaled sums, in the forms that ptxas makes least of.
;
; RUN: %llc -march=nvptx64 -mcpu=sm_90 < %s | %assemble | FileCheck %s

; CHECK-LABEL: backwards(
; CHECK: mul.wide.s32 [[PRODUCT:%rd[0-9]+]], %r{{[0-9]+}}, -8;
; CHECK: add.u64 {{.*}}[[PRODUCT]]
define i64 @backwards(i64 %base, i32 %i) {
  %wide = sext i32 %i to i64
  %bytes = shl i64 %wide, 3
  %r = sub i64 %base, %bytes
  ret i64 %r
}

; The factor's sign cannot change if the index needs its sign bit.
; CHECK-LABEL: backwards_unsigned(
; CHECK: mul.wide.u32 {{.*}}, 8;
; CHECK: sub.u64
define i64 @backwards_unsigned(i64 %base, i32 %i) {
  %wide = zext i32 %i to i64
  %bytes = shl i64 %wide, 3
  %r = sub i64 %base, %bytes
  ret i64 %r
}

; CHECK-LABEL: long_by_long(
; CHECK: mul.wide.u32
; CHECK-COUNT-2: mad.lo.s32
define i64 @long_by_long(i64 %base, i64 %i, i64 %pitch) {
  %bytes = mul i64 %i, %pitch
  %r = add i64 %base, %bytes
  ret i64 %r
}

; CHECK-LABEL: word_by_long(
; CHECK: mul.wide.u32
; CHECK: mad.lo.s32
; CHECK-NOT: mad.lo
; CHECK: ret;
define i64 @word_by_long(i64 %base, i32 %i, i64 %pitch) {
  %wide = zext i32 %i to i64
  %bytes = mul i64 %wide, %pitch
  %r = add i64 %base, %bytes
  ret i64 %r
}

; CHECK-LABEL: shift_for_each_add(
; CHECK-COUNT-2: shl.b64
define void @shift_for_each_add(ptr addrspace(1) %p, ptr addrspace(1) %q, i64 %i) {
  %a = getelementptr i32, ptr addrspace(1) %p, i64 %i
  store i32 0, ptr addrspace(1) %a
  %b = getelementptr i32, ptr addrspace(1) %q, i64 %i
  store i32 0, ptr addrspace(1) %b
  ret void
}

; The shift is needed by itself, so the adds may as well share it.
; CHECK-LABEL: shift_that_stays(
; CHECK: shl.b64
; CHECK-NOT: shl.b64
; CHECK: ret;
define i64 @shift_that_stays(ptr addrspace(1) %p, ptr addrspace(1) %q, i64 %i) {
  %bytes = shl i64 %i, 2
  %a = getelementptr i8, ptr addrspace(1) %p, i64 %bytes
  store i32 0, ptr addrspace(1) %a
  %b = getelementptr i8, ptr addrspace(1) %q, i64 %bytes
  store i32 0, ptr addrspace(1) %b
  ret i64 %bytes
}
