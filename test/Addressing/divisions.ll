; A 64-bit division of numbers that fit in 32 bits is done in 32.
;
; RUN: %stock-opt -load-pass-plugin %plugin -passes=ptxfold-addresses -S %s \
; RUN:   | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @zero_extended(
; CHECK: udiv i32
; CHECK: urem i32
define i64 @zero_extended(i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %q = udiv i64 %x, %y
  %r = srem i64 %x, %y
  %sum = add i64 %q, %r
  ret i64 %sum
}

; CHECK-LABEL: @guarded(
; CHECK: urem i32
; CHECK: urem i64
define i64 @guarded(i64 %x, i64 %y) {
  %x.fits = icmp ult i64 %x, 4294967296
  %y.almost = icmp ult i64 %y, 4294967297
  %both = and i1 %x.fits, %y.almost
  br i1 %both, label %in, label %out
in:
  %r = urem i64 %x, 7
  %s = urem i64 %y, 7
  %sum = add i64 %r, %s
  ret i64 %sum
out:
  ret i64 0
}

; INT_MIN / -1 needs 33 bits.
; CHECK-LABEL: @sign_extended(
; CHECK: sdiv i64
; CHECK: sdiv i32
define i64 @sign_extended(i32 %a, i32 %b) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %q = sdiv i64 %x, %y
  %r = sdiv i64 %x, 7
  %sum = add i64 %q, %r
  ret i64 %sum
}
