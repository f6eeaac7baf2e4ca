; A 32-bit number is divided by a 64-bit one in 32 bits, with no test or branch.
;
; RUN: %llc -mcpu=sm_90 < %s | %assemble | FileCheck %s --implicit-check-not='{{div|rem}}.{{.}}64'
; RUN: %same-as-stock %s
; RUN: %llc -mcpu=sm_90 -ptxfold-divide-short-dividends=false < %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; OFF-LABEL: quotient(
; OFF: div.s64
; OFF-LABEL: remainder(

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: quotient(
; CHECK-NOT: bra
; CHECK: ret;
define i64 @quotient(i32 %i, i64 %divisor) {
  %n = sext i32 %i to i64
  %q = sdiv i64 %n, %divisor
  ret i64 %q
}

define i64 @remainder(i32 %i, i64 %divisor) {
  %odd = or i32 %i, 1
  %n = sext i32 %odd to i64
  %r = srem i64 %n, %divisor
  ret i64 %r
}

; -2^31 / -1 no longer fits in a word when it is divided again.
define i64 @chain(i32 %i, i64 %divisor, i64 %divisor2) {
  %n = sext i32 %i to i64
  %q = sdiv i64 %n, %divisor
  %r = srem i64 %q, %divisor2
  %s = sdiv i64 %q, %divisor2
  %t = srem i64 %q, -12
  %u = sdiv i64 %q, 4294967296
  %a = mul i64 %r, 1000003
  %b = add i64 %a, %s
  %c = mul i64 %b, 1000003
  %d = add i64 %c, %t
  %e = xor i64 %d, %u
  ret i64 %e
}

; LLVM writes a remainder like this when it also needs the quotient.
; CHECK-LABEL: multiplied_out(
; CHECK-NOT: mul.lo.{{.}}64
; CHECK: ret;
define i64 @multiplied_out(i32 %i, i64 %divisor, i64 %divisor2) {
  %wide = sext i32 %i to i64
  %n = freeze i64 %wide
  %first = sdiv i64 %n, %divisor
  %m = freeze i64 %first
  %q = sdiv i64 %m, %divisor2
  %p = mul i64 %q, %divisor2
  %r = sub i64 %m, %p
  %x = xor i64 %r, %n
  ret i64 %x
}

define i64 @result_as_divisor(i32 %i, i64 %divisor) {
  %n = sext i32 %i to i64
  %r = srem i64 %n, %divisor
  %odd = or i64 %r, 1
  %q = sdiv i64 %n, %odd
  ret i64 %q
}

define i64 @greatest_unsigned(i32 %i, i64 %divisor) {
  %short = call i32 @llvm.umin.i32(i32 %i, i32 -2)
  %n = zext i32 %short to i64
  %q = udiv i64 %n, %divisor
  %r = srem i64 %n, %divisor
  %high = shl i64 %r, 32
  %x = xor i64 %q, %high
  ret i64 %x
}

; 2^32 - 1 could equal a clamped divisor.
; CHECK-LABEL: any_unsigned(
; CHECK: setp.lt.u64
; CHECK: bra
define i64 @any_unsigned(i32 %i, i64 %divisor) {
  %n = zext i32 %i to i64
  %q = udiv i64 %n, %divisor
  ret i64 %q
}

; Read without its sign, a negative number is not short.
; CHECK-LABEL: negative_as_unsigned(
; CHECK: div.u64
define i64 @negative_as_unsigned(i32 %i, i64 %divisor, i64 %divisor2) {
  %n = sext i32 %i to i64
  %first = sdiv i64 %n, %divisor
  %q = udiv i64 %first, %divisor2
  ret i64 %q
}
