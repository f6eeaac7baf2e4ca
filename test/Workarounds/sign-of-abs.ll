; abs is one instruction unless ptxas could fold its sign. machine-code.test runs
; the SASS.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 < %s | FileCheck %s

; CHECK-LABEL: tested(
; CHECK: abs.s32 [[A:%r[0-9]+]]
; CHECK-NEXT: prmt.b32 {{.*}}, [[A]], 0, 12816
define i32 @tested(i32 %x, i32 %b, i32 %c) {
  %a = call i32 @llvm.abs.i32(i32 %x, i1 false)
  %negative = icmp slt i32 %a, 0
  %r = select i1 %negative, i32 %b, i32 %c
  ret i32 %r
}

; CHECK-LABEL: tested_wide(
; CHECK: abs.s64
; CHECK: prmt.b32
define i32 @tested_wide(i64 %x, i32 %b, i32 %c) {
  %a = call i64 @llvm.abs.i64(i64 %x, i1 false)
  %positive = icmp sgt i64 %a, -1
  %r = select i1 %positive, i32 %b, i32 %c
  ret i32 %r
}

; CHECK-LABEL: converted(
; CHECK: abs.s32
; CHECK-NEXT: prmt.b32
; CHECK-NEXT: cvt.rn.f32.u32
define float @converted(i32 %x) {
  %a = call i32 @llvm.abs.i32(i32 %x, i1 false)
  %r = uitofp i32 %a to float
  ret float %r
}

; Near misses: the sum of magnitudes, and a magnitude that cannot wrap.
; CHECK-LABEL: summed(
; CHECK-COUNT-2: abs.s32
; CHECK-NOT: prmt
define i32 @summed(i32 %x, i32 %y) {
  %a = call i32 @llvm.abs.i32(i32 %x, i1 false)
  %b = call i32 @llvm.abs.i32(i32 %y, i1 false)
  %r = add i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: least_is_poison(
; CHECK: abs.s32
; CHECK-NEXT: cvt.rn.f32.s32
define float @least_is_poison(i32 %x) {
  %even = and i32 %x, -16
  %odd = or i32 %even, 1
  %a = call i32 @llvm.abs.i32(i32 %odd, i1 true)
  %r = sitofp i32 %a to float
  ret float %r
}
