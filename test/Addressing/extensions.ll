; A constant leaves an extension only on a fact. Each rule has its near miss.
;
; RUN: %llc -mtriple=nvptx64 -mcpu=sm_90 < %s | %assemble | FileCheck %s

; CHECK-LABEL: no_signed_wrap(
; CHECK: mul.wide.s32
; CHECK: st.global.u32 [%rd{{[0-9]+}}+12]
define void @no_signed_wrap(ptr addrspace(1) %p, i32 %x) {
  %i = add nsw i32 %x, 3
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 0, ptr addrspace(1) %a
  ret void
}

; CHECK-LABEL: nuw_says_nothing_of_sext(
; CHECK: st.global.u32 [%rd{{[0-9]+}}]
define void @nuw_says_nothing_of_sext(ptr addrspace(1) %p, i32 %x) {
  %i = add nuw i32 %x, 3
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 0, ptr addrspace(1) %a
  ret void
}

; CHECK-LABEL: no_unsigned_wrap(
; CHECK: mul.wide.u32
; CHECK: st.u32 [%rd{{[0-9]+}}+12]
define void @no_unsigned_wrap(ptr %p, i32 %x) {
  %i = add nuw i32 %x, 3
  %e = zext i32 %i to i64
  %a = getelementptr i32, ptr %p, i64 %e
  store i32 0, ptr %a
  ret void
}

; CHECK-LABEL: nsw_says_nothing_of_zext(
; CHECK: st.u32 [%rd{{[0-9]+}}]
define void @nsw_says_nothing_of_zext(ptr %p, i32 %x) {
  %i = add nsw i32 %x, 3
  %e = zext i32 %i to i64
  %a = getelementptr i32, ptr %p, i64 %e
  store i32 0, ptr %a
  ret void
}

; x = 120 reads mid[-116], not mid[140].
; CHECK-LABEL: inbounds_proves_nothing(
; CHECK: ld.global.u32 %r{{[0-9]+}}, [%rd{{[0-9]+}}]
define i32 @inbounds_proves_nothing(ptr addrspace(1) %mid, i8 %x) {
  %sum = add i8 %x, 20
  %i = sext i8 %sum to i64
  %a = getelementptr inbounds i32, ptr addrspace(1) %mid, i64 %i
  %v = load i32, ptr addrspace(1) %a
  ret i32 %v
}

; CHECK-LABEL: disjoint_bits(
; CHECK: st.global.u32 [%rd{{[0-9]+}}+12], 1
; CHECK: or.b
; CHECK: st.global.u32 [%rd{{[0-9]+}}], 2
define void @disjoint_bits(ptr addrspace(1) %p, i32 %row, i32 %any) {
  %i = or disjoint i32 %row, 3
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 1, ptr addrspace(1) %a
  %j = or i32 %any, 3
  %b = getelementptr i32, ptr addrspace(1) %p, i32 %j
  store i32 2, ptr addrspace(1) %b
  ret void
}

; CHECK-LABEL: range_of_special_register(
; CHECK: st.global.u32 [%rd{{[0-9]+}}+20]
define void @range_of_special_register(ptr addrspace(1) %p) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = add i32 %t, 5
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 0, ptr addrspace(1) %a
  ret void
}

; x is at most INT_MAX - 7: adding 7 is safe, and 8 is not.
; CHECK-LABEL: range_of_guard(
; CHECK: st.global.u32 [%rd{{[0-9]+}}+28], 1
; CHECK: st.global.u32 [%rd{{[0-9]+}}], 2
define void @range_of_guard(ptr addrspace(1) %p, i32 %x) {
  %small = icmp slt i32 %x, 2147483641
  br i1 %small, label %in, label %out
in:
  %i = add i32 %x, 7
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 1, ptr addrspace(1) %a
  %j = add i32 %x, 8
  %b = getelementptr i32, ptr addrspace(1) %p, i32 %j
  store i32 2, ptr addrspace(1) %b
  br label %out
out:
  ret void
}

; CHECK-LABEL: range_of_assumption(
; CHECK: st.global.u32 [%rd{{[0-9]+}}+-28], 1
; CHECK: st.global.u32 [%rd{{[0-9]+}}], 2
define void @range_of_assumption(ptr addrspace(1) %p, i32 %x) {
  %large = icmp sge i32 %x, -2147483641
  call void @llvm.assume(i1 %large)
  %i = add i32 %x, -7
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 1, ptr addrspace(1) %a
  %j = add i32 %x, -8
  %b = getelementptr i32, ptr addrspace(1) %p, i32 %j
  store i32 2, ptr addrspace(1) %b
  ret void
}

; CHECK-LABEL: bounded_difference(
; CHECK: st.global.u32 [[[BASE:%rd[0-9]+]]], 1
; CHECK: st.global.u32 [[[BASE]]+28], 2
define void @bounded_difference(ptr addrspace(1) %p, i32 %k) {
  %i = zext nneg i32 %k to i64
  %a = getelementptr i32, ptr addrspace(1) %p, i64 %i
  store i32 1, ptr addrspace(1) %a
  %k7 = add i32 %k, 7
  %j = zext nneg i32 %k7 to i64
  %b = getelementptr i32, ptr addrspace(1) %p, i64 %j
  store i32 2, ptr addrspace(1) %b
  ret void
}

; k = INT_MAX stores to p[2147483647] and p[-2147483642].
; CHECK-LABEL: unbounded_difference(
; CHECK-COUNT-2: st.global.u32 [%rd{{[0-9]+}}],
define void @unbounded_difference(ptr addrspace(1) %p, i32 %k) {
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %k
  store i32 1, ptr addrspace(1) %a
  %k7 = add i32 %k, 7
  %b = getelementptr i32, ptr addrspace(1) %p, i32 %k7
  store i32 2, ptr addrspace(1) %b
  ret void
}

; The flag is only known to hold where its access has run.
; CHECK-LABEL: flag_under_guard(
; CHECK: add.u32 [[WRAPPED:%r[0-9]+]], %r{{[0-9]+}}, 3;
; CHECK: mul.wide.s32 %rd{{[0-9]+}}, [[WRAPPED]], 4;
; CHECK: st.global.u32 [%rd{{[0-9]+}}], 2
define void @flag_under_guard(ptr addrspace(1) %p, i32 %x, i1 %c) {
  br i1 %c, label %in, label %out
in:
  %i = add nsw i32 %x, 3
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 1, ptr addrspace(1) %a
  br label %out
out:
  %j = add i32 %x, 3
  %b = getelementptr i32, ptr addrspace(1) %p, i32 %j
  store i32 2, ptr addrspace(1) %b
  ret void
}

; Of 4 * x + 7, the 3 cannot carry and the 4 can.
; CHECK-LABEL: low_bits(
; CHECK: st.global.u32 [%rd{{[0-9]+}}+12]
define void @low_bits(ptr addrspace(1) %p, i32 %x) {
  %row = shl i32 %x, 2
  %i = add i32 %row, 7
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 0, ptr addrspace(1) %a
  ret void
}

; In a window of 1024, a lane below 256 leaves room for 768, and not for 769.
; CHECK-LABEL: aligned_window(
; CHECK: st.global.u32 [[[BASE:%rd[0-9]+]]], 0
; CHECK: st.global.u32 [[[BASE]]+3072], 1
; CHECK: st.global.u32 [%rd{{[0-9]+}}], 2
define void @aligned_window(ptr addrspace(1) %p, i32 %tile, i32 range(i32 0, 256) %lane) {
  %first = shl i32 %tile, 10
  %i = add i32 %first, %lane
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 0, ptr addrspace(1) %a
  %j = add i32 %i, 768
  %b = getelementptr i32, ptr addrspace(1) %p, i32 %j
  store i32 1, ptr addrspace(1) %b
  %k = add i32 %i, 769
  %c = getelementptr i32, ptr addrspace(1) %p, i32 %k
  store i32 2, ptr addrspace(1) %c
  ret void
}

; Of the bits of 35, only 32 is clear in (x & 7) + 1.
; CHECK-LABEL: xor_bits(
; CHECK: xor.b32 %r{{[0-9]+}}, %r{{[0-9]+}}, 3;
; CHECK: ld.shared.u32 %r{{[0-9]+}}, [%r{{[0-9]+}}+128]
define i32 @xor_bits(ptr addrspace(3) %tile, i64 %x) {
  %low = and i64 %x, 7
  %inc = add nuw nsw i64 %low, 1
  %i = xor i64 %inc, 35
  %a = getelementptr i32, ptr addrspace(3) %tile, i64 %i
  %v = load i32, ptr addrspace(3) %a
  ret i32 %v
}

; CHECK-LABEL: quotient(
; CHECK: st.global.u32 [%rd{{[0-9]+}}+32], 1
; CHECK: st.global.u32 [%rd{{[0-9]+}}], 2
define void @quotient(ptr addrspace(1) %p, i32 %x, i32 %y) {
  %sum = add nuw i32 %x, 256
  %i = lshr i32 %sum, 5
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 1, ptr addrspace(1) %a
  %wraps = add i32 %y, 256
  %j = lshr i32 %wraps, 5
  %b = getelementptr i32, ptr addrspace(1) %p, i32 %j
  store i32 2, ptr addrspace(1) %b
  ret void
}

; Padding against bank conflicts: i + i / 32, for i = 8 * t + 3.
; CHECK-LABEL: padded_index(
; CHECK: st.shared.u32 [[[BASE:%r[0-9]+]]], 1
; CHECK: st.shared.u32 [[[BASE]]+12], 2
define void @padded_index(ptr addrspace(3) %p, i32 %t) {
  %i = shl i32 %t, 3
  %i.pad = ashr i32 %i, 5
  %i.padded = add i32 %i, %i.pad
  %a = getelementptr i32, ptr addrspace(3) %p, i32 %i.padded
  store i32 1, ptr addrspace(3) %a
  %j = add i32 %i, 3
  %j.pad = ashr i32 %j, 5
  %j.padded = add i32 %j, %j.pad
  %b = getelementptr i32, ptr addrspace(3) %p, i32 %j.padded
  store i32 2, ptr addrspace(3) %b
  ret void
}

; With at most 128 threads, the product stays below 2^31.
; CHECK-LABEL: range_of_launch_bounds(
; CHECK: st.global.u32 [%rd{{[0-9]+}}+20]
define ptx_kernel void @range_of_launch_bounds(ptr addrspace(1) %p) "nvvm.maxntid"="128" {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %row = mul i32 %t, 16777215
  %i = add i32 %row, 5
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 0, ptr addrspace(1) %a
  ret void
}
