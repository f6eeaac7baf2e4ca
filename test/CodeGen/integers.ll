; RUN: %llc -march=nvptx64 -mcpu=sm_80 -ptxfold-expand-divisions=false < %s \
; RUN:   | %assemble | FileCheck %s

; CHECK-LABEL: wide_products(
; CHECK-DAG:   mul.wide.s32 %rd{{[0-9]+}}, %r{{[0-9]+}}, 8;
; CHECK-DAG:   mul.wide.u32 %rd{{[0-9]+}}, %r{{[0-9]+}}, %r{{[0-9]+}};
define i64 @wide_products(i32 %a, i32 %b, i32 %c) {
  %signed = sext i32 %a to i64
  %scaled = shl i64 %signed, 3
  %x = zext i32 %b to i64
  %y = zext i32 %c to i64
  %product = mul i64 %x, %y
  %r = xor i64 %scaled, %product
  ret i64 %r
}

; 2^31 is no signed word, and the two extensions differ.
; CHECK-LABEL: not_wide_products(
; CHECK-NOT:   mul.wide
; CHECK:       ret;
define i64 @not_wide_products(i32 %a, i32 %b) {
  %signed = sext i32 %a to i64
  %scaled = shl i64 %signed, 31
  %unsigned = zext i32 %b to i64
  %product = mul i64 %signed, %unsigned
  %r = xor i64 %scaled, %product
  ret i64 %r
}

; CHECK-LABEL: quotient_and_remainder(
; CHECK:       div.s32
; CHECK-NOT:   rem.s32
; CHECK:       ret;
define i32 @quotient_and_remainder(i32 %a, i32 %b) {
  %q = sdiv i32 %a, %b
  %m = srem i32 %a, %b
  %r = xor i32 %q, %m
  ret i32 %r
}

; CHECK-LABEL: carry(
; CHECK:       add.cc.u64
; CHECK-NEXT:  addc.u64
define i128 @carry(i128 %a, i128 %b) {
  %r = add i128 %a, %b
  ret i128 %r
}

; CHECK-LABEL: rotate(
; CHECK-COUNT-2: shf.{{[lr]}}.wrap.b32
define i64 @rotate(i64 %a) {
  %r = call i64 @llvm.fshl(i64 %a, i64 %a, i64 13)
  ret i64 %r
}

; CHECK-LABEL: magnitudes(
; CHECK-DAG:   abs.s32
; CHECK-DAG:   abs.s32
; CHECK-DAG:   abs.s64
define {i16, i32, i64} @magnitudes(i16 %a, i32 %b, i64 %c) {
  %x = call i16 @llvm.abs.i16(i16 %a, i1 true)
  %y = call i32 @llvm.abs.i32(i32 %b, i1 true)
  %z = call i64 @llvm.abs.i64(i64 %c, i1 true)
  %one = insertvalue {i16, i32, i64} poison, i16 %x, 0
  %two = insertvalue {i16, i32, i64} %one, i32 %y, 1
  %all = insertvalue {i16, i32, i64} %two, i64 %z, 2
  ret {i16, i32, i64} %all
}
