; A chain of 64-bit divisions has one test for its 32-bit path.
; test/Execution/division.cu runs both paths.
;
; RUN: %llc -mtriple=nvptx64 -mcpu=sm_90 -ptxfold-expand-divisions=false < %s \
; RUN:   | %assemble | FileCheck %s --implicit-check-not=setp

declare void @may_not_return()

; The second divisor is computed late, and the first remainder is spelled out.
; CHECK-LABEL: coordinates(
; CHECK: setp
; CHECK-DAG: div.s64
; CHECK-DAG: rem.s64
; CHECK-DAG: div.u32
; CHECK-DAG: rem.u32
define i64 @coordinates(i64 %i, i64 %w, i64 %half) {
  %t = sdiv i64 %i, %w
  %whole = mul i64 %t, %w
  %x = sub i64 %i, %whole
  %h = shl i64 %half, 1
  %y = srem i64 %t, %h
  %both = xor i64 %x, %y
  ret i64 %both
}

; The second division may never run, and its divisor may be zero.
; CHECK-LABEL: interrupted(
; CHECK: setp
; CHECK: call.uni
; CHECK: setp
define i64 @interrupted(i64 %i, i64 %w, i64 %h) {
  %t = udiv i64 %i, %w
  call void @may_not_return()
  %z = udiv i64 %t, %h
  ret i64 %z
}

; CHECK-LABEL: divisor_from_the_chain(
; CHECK-COUNT-2: setp
define i64 @divisor_from_the_chain(i64 %i, i64 %w) {
  %t = udiv i64 %i, %w
  %h = add i64 %t, 1
  %z = udiv i64 %i, %h
  ret i64 %z
}

; One wide dividend must not slow the other down.
; CHECK-LABEL: unrelated(
; CHECK-COUNT-2: setp
define i64 @unrelated(i64 %i, i64 %j, i64 %w) {
  %a = udiv i64 %i, %w
  %b = udiv i64 %j, %w
  %both = xor i64 %a, %b
  ret i64 %both
}

; CHECK-LABEL: for_size(
; CHECK-NOT: div.u32
; CHECK-COUNT-2: div.u64
; CHECK-NOT: div.u32
define i64 @for_size(i64 %i, i64 %w, i64 %h) optsize {
  %t = udiv i64 %i, %w
  %z = udiv i64 %t, %h
  ret i64 %z
}
