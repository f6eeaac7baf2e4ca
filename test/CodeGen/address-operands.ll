; What the matcher folds into [base+imm], and what it must not.
; RUN: %llc -march=nvptx64 -mcpu=sm_80 < %s | %assemble | FileCheck %s
; RUN: %llc -march=nvptx64 -mcpu=sm_80 -nvptx-short-ptr < %s | %assemble | FileCheck %s
; RUN: %llc -march=nvptx64 -mcpu=sm_80 -O0 < %s | %assemble > /dev/null

@big = external addrspace(1) global [0 x i8]
@tile = external addrspace(3) global [64 x i32]

; CHECK-LABEL: disjoint_or(
; CHECK-NOT:   or.b64
; CHECK:       st.global.u32 [%rd{{[0-9]+}}+12], 1;
define void @disjoint_or(ptr addrspace(1) %p, i64 %row) {
  %r = shl i64 %row, 2
  %i = or disjoint i64 %r, 3
  %a = getelementptr i32, ptr addrspace(1) %p, i64 %i
  store i32 1, ptr addrspace(1) %a
  ret void
}

; CHECK-LABEL: plain_or(
; CHECK:       or.b64
; CHECK:       st.global.u32 [%rd{{[0-9]+}}], 1;
define void @plain_or(ptr addrspace(1) %p, i64 %any) {
  %i = or i64 %any, 3
  %a = getelementptr i32, ptr addrspace(1) %p, i64 %i
  store i32 1, ptr addrspace(1) %a
  ret void
}

; 2 * 40 + 8 + 3 * 4 - 4
; CHECK-LABEL: nested(
; CHECK:       st.global.u32 [%rd{{[0-9]+}}+96], 1;
define void @nested(ptr addrspace(1) %p, i64 %i) {
  %row = getelementptr { i64, [8 x i32] }, ptr addrspace(1) %p, i64 2, i32 1
  %element = getelementptr [8 x i32], ptr addrspace(1) %row, i64 %i, i64 3
  %a = getelementptr i8, ptr addrspace(1) %element, i64 -4
  store i32 1, ptr addrspace(1) %a
  ret void
}

; CHECK-LABEL: range_edges(
; CHECK:       st.volatile.global.u8 [%rd{{[0-9]+}}+2147483647], 1;
; CHECK:       st.volatile.global.u8 [%rd{{[0-9]+}}+-2147483648], 2;
define void @range_edges(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = getelementptr i8, ptr addrspace(1) %p, i64 2147483647
  store volatile i8 1, ptr addrspace(1) %a
  %b = getelementptr i8, ptr addrspace(1) %q, i64 -2147483648
  store volatile i8 2, ptr addrspace(1) %b
  ret void
}

; CHECK-LABEL: past_the_edges(
; CHECK-DAG:   add.u64 [[ABOVE:%rd[0-9]+]], %rd{{[0-9]+}}, 2147483648;
; CHECK-DAG:   st.volatile.global.u8 [[[ABOVE]]], 1;
; CHECK-DAG:   add.u64 [[BELOW:%rd[0-9]+]], %rd{{[0-9]+}}, -2147483649;
; CHECK-DAG:   st.volatile.global.u8 [[[BELOW]]], 2;
; CHECK-DAG:   add.u64 [[FAR:%rd[0-9]+]], %rd{{[0-9]+}}, 4294967301;
; CHECK-DAG:   st.volatile.global.u8 [[[FAR]]], 3;
define void @past_the_edges(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = getelementptr i8, ptr addrspace(1) %p, i64 2147483648
  store volatile i8 1, ptr addrspace(1) %a
  %b = getelementptr i8, ptr addrspace(1) %q, i64 -2147483649
  store volatile i8 2, ptr addrspace(1) %b
  store volatile i8 3, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @big, i64 4294967301)
  ret void
}

; CHECK-LABEL: frame(
; CHECK:       .local .align 16 .b8 [[DEPOT:__local_depot[0-9]+]][48];
; CHECK:       st.local.u32 [[[DEPOT]]+8], 1;
; CHECK:       st.local.u64 [[[DEPOT]]+40], 2;
define void @frame() {
  %words = alloca [4 x i32], align 8
  %longs = alloca [4 x i64]
  %a = getelementptr i32, ptr %words, i64 2
  store volatile i32 1, ptr %a
  %b = getelementptr i64, ptr %longs, i64 3
  store volatile i64 2, ptr %b
  call void asm sideeffect "", "l,l"(ptr %words, ptr %longs)
  ret void
}

; CHECK-LABEL: offset_after_cast(
; CHECK-NOT:   cvta
; CHECK:       st.shared.u32 [tile+20], 1;
define void @offset_after_cast() {
  %generic = addrspacecast ptr addrspace(3) @tile to ptr
  %a = getelementptr i32, ptr %generic, i64 5
  store i32 1, ptr %a
  ret void
}

; CHECK-LABEL: offset_before_cast(
; CHECK-DAG:   cvta.to.global.u64
; CHECK-DAG:   st.global.u32 [%rd{{[0-9]+}}+20], 1;
; CHECK-DAG:   cvta.to.shared.u64
; CHECK-DAG:   st.shared.u32 [%r{{d?[0-9]+}}+24], 2;
define void @offset_before_cast(ptr %p, ptr %q) {
  %a = getelementptr i32, ptr %p, i64 5
  %global = addrspacecast ptr %a to ptr addrspace(1)
  store i32 1, ptr addrspace(1) %global
  %b = getelementptr inbounds i32, ptr %q, i64 6
  %shared = addrspacecast ptr %b to ptr addrspace(3)
  store i32 2, ptr addrspace(3) %shared
  ret void
}

; Without inbounds, %q may lie outside the shared window.
; CHECK-LABEL: offset_into_the_window(
; CHECK:       add.u64 [[INSIDE:%rd[0-9]+]], %rd{{[0-9]+}}, 24;
; CHECK:       cvta.to.shared.u64 %rd{{[0-9]+}}, [[INSIDE]];
define void @offset_into_the_window(ptr %q) {
  %b = getelementptr i32, ptr %q, i64 6
  %shared = addrspacecast ptr %b to ptr addrspace(3)
  store i32 2, ptr addrspace(3) %shared
  ret void
}

; The add may wrap, and a global address has 64 bits.
; CHECK-LABEL: wrapping_index(
; CHECK:       add.u32 %r{{[0-9]+}}, %r{{[0-9]+}}, 3;
; CHECK:       st.global.u32 [%rd{{[0-9]+}}], 1;
define void @wrapping_index(ptr addrspace(1) %p, i32 %i) {
  %j = add i32 %i, 3
  %wide = zext i32 %j to i64
  %a = getelementptr i32, ptr addrspace(1) %p, i64 %wide
  store i32 1, ptr addrspace(1) %a
  ret void
}

; CHECK-LABEL: wrapping_byte_address(
; CHECK-DAG:   add.u32 %r{{[0-9]+}}, %r{{[0-9]+}}, 8;
; CHECK-DAG:   st.global.u32 [%rd{{[0-9]+}}], 1;
; CHECK-DAG:   st.shared.u32 [%r{{[0-9]+}}+12], 2;
define void @wrapping_byte_address(i32 %x, i32 %y) {
  %far = add i32 %x, 8
  %global = inttoptr i32 %far to ptr addrspace(1)
  store i32 1, ptr addrspace(1) %global
  %near = add i32 %y, 12
  %shared = inttoptr i32 %near to ptr addrspace(3)
  store i32 2, ptr addrspace(3) %shared
  ret void
}

; CHECK-LABEL: every_kind_of_access(
; CHECK:       ld.global.v4.f32 {{.*}}, [[[P:%rd[0-9]+]]+16];
; CHECK:       st.global.v4.f32 [[[P]]+32],
; CHECK:       atom.relaxed.sys.global.add.u32 {{.*}}, [[[P]]+48], 1;
; CHECK:       atom.relaxed.sys.global.cas.b64 {{.*}}, [[[P]]+56], 0, 1;
; CHECK:       ld.global.nc.u16 {{.*}}, [[[P]]+64];
define i16 @every_kind_of_access(ptr addrspace(1) %p) {
  %a = getelementptr i8, ptr addrspace(1) %p, i64 16
  %v = load <4 x float>, ptr addrspace(1) %a
  %b = getelementptr i8, ptr addrspace(1) %p, i64 32
  store <4 x float> %v, ptr addrspace(1) %b
  %c = getelementptr i8, ptr addrspace(1) %p, i64 48
  atomicrmw add ptr addrspace(1) %c, i32 1 monotonic
  %d = getelementptr i8, ptr addrspace(1) %p, i64 56
  cmpxchg ptr addrspace(1) %d, i64 0, i64 1 monotonic monotonic
  %e = getelementptr i8, ptr addrspace(1) %p, i64 64
  %w = load i16, ptr addrspace(1) %e, !invariant.load !{}
  ret i16 %w
}

; A mask that reaches into the low word is part of a shared address.
; CHECK-LABEL: masked_shared_address(
; CHECK:       and.b{{32|64}} {{.*}}, 2147483647;
; CHECK:       st.shared.u32
define void @masked_shared_address(i64 %x) {
  %low = and i64 %x, 2147483647
  %shared = inttoptr i64 %low to ptr addrspace(3)
  store i32 1, ptr addrspace(3) %shared
  ret void
}
