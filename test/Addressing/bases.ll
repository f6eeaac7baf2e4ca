; Which base an access takes.
;
; RUN: %llc -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 < %s | %assemble \
; RUN:   | FileCheck %s

; CHECK-LABEL: across_blocks(
; CHECK: mul.wide.s32
; CHECK-NOT: mul.wide
; CHECK: st.global.u32 [[[BASE:%rd[0-9]+]]+4], 1
; CHECK-NOT: mul.wide
; CHECK: st.global.u32 [[[BASE]]+8], 2
define void @across_blocks(ptr addrspace(1) %p, i32 %x, i1 %c, i1 %d) {
  br i1 %c, label %first, label %between
first:
  %i = add nsw i32 %x, 1
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 1, ptr addrspace(1) %a
  br label %between
between:
  br i1 %d, label %second, label %done
second:
  %j = add nsw i32 %x, 2
  %b = getelementptr i32, ptr addrspace(1) %p, i32 %j
  store i32 2, ptr addrspace(1) %b
  br label %done
done:
  ret void
}

; CHECK-LABEL: extension_in_another_block(
; CHECK-NOT: shl.b64
; CHECK: mul.wide.s32
; CHECK-NOT: shl.b64
; CHECK: ret;
define void @extension_in_another_block(ptr addrspace(1) %p, i32 %x, i1 %c) {
  %e = sext i32 %x to i64
  store i64 %e, ptr addrspace(1) %p
  br i1 %c, label %in, label %out
in:
  %a = getelementptr i32, ptr addrspace(1) %p, i64 %e
  store i32 1, ptr addrspace(1) %a
  br label %out
out:
  ret void
}

; CHECK-LABEL: stride_chain(
; CHECK: st.global.u32 [[[FIRST:%rd[0-9]+]]], 1
; CHECK: add.u64 [[SECOND:%rd[0-9]+]], [[FIRST]], %rd
; CHECK: st.global.u32 [[[SECOND]]], 2
; CHECK: add.u64 [[THIRD:%rd[0-9]+]], [[FIRST]], %rd
; CHECK: st.global.u32 [[[THIRD]]+4], 3
define void @stride_chain(ptr addrspace(1) %p, i32 %x, i32 %pitch) {
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %x
  store i32 1, ptr addrspace(1) %a
  %i = add nsw i32 %x, %pitch
  %b = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 2, ptr addrspace(1) %b
  %two = shl nsw i32 %pitch, 1
  %row = add nsw i32 %x, %two
  %j = add nsw i32 %row, 1
  %c = getelementptr i32, ptr addrspace(1) %p, i32 %j
  store i32 3, ptr addrspace(1) %c
  ret void
}

; CHECK-LABEL: stride_that_may_wrap(
; CHECK: add.u32
; CHECK: mul.wide.s32
; CHECK: st.global.u32 [%rd{{[0-9]+}}], 2
define void @stride_that_may_wrap(ptr addrspace(1) %p, i32 %x, i32 %pitch) {
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %x
  store i32 1, ptr addrspace(1) %a
  %i = add i32 %x, %pitch
  %b = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 2, ptr addrspace(1) %b
  ret void
}

; The machine holds 24 bits. Past them, one add serves the neighbours too.
; CHECK-LABEL: machine_immediate(
; CHECK: st.volatile.global.u8 [[[NEAR:%rd[0-9]+]]+8388607], 1
; CHECK: st.volatile.global.u8 [[[NEAR]]+-8388608], 2
; CHECK: add.u64 [[FAR:%rd[0-9]+]], [[NEAR]], 8388608;
; CHECK: st.volatile.global.u8 [[[FAR]]], 3
; CHECK: st.volatile.global.u8 [[[FAR]]+1], 4
define void @machine_immediate(ptr addrspace(1) %p) {
  %a = getelementptr i8, ptr addrspace(1) %p, i64 8388607
  store volatile i8 1, ptr addrspace(1) %a
  %b = getelementptr i8, ptr addrspace(1) %p, i64 -8388608
  store volatile i8 2, ptr addrspace(1) %b
  %c = getelementptr i8, ptr addrspace(1) %p, i64 8388608
  store volatile i8 3, ptr addrspace(1) %c
  %d = getelementptr i8, ptr addrspace(1) %p, i64 8388609
  store volatile i8 4, ptr addrspace(1) %d
  ret void
}

; CHECK-LABEL: atomics_and_intrinsics(
; CHECK: {{atom|red}}{{.*}}.global.add.u32 {{.*}}[[[GLOBAL:%rd[0-9]+]]+16]
; CHECK: cp.async.ca.shared.global [%r{{[0-9]+}}+16], [[[GLOBAL]]+32], 16
define void @atomics_and_intrinsics(ptr addrspace(1) %g, ptr addrspace(3) %s, i32 %x) {
  %i = add nsw i32 %x, 4
  %a = getelementptr i32, ptr addrspace(1) %g, i32 %i
  atomicrmw add ptr addrspace(1) %a, i32 1 monotonic
  %j = add nsw i32 %x, 8
  %from = getelementptr i32, ptr addrspace(1) %g, i32 %j
  %to = getelementptr i32, ptr addrspace(3) %s, i32 %i
  call void @llvm.nvvm.cp.async.ca.shared.global.16(ptr addrspace(3) %to, ptr addrspace(1) %from)
  ret void
}

; The operands end in a constant add, which ptxas folds.
; CHECK-LABEL: inline_assembly(
; CHECK: add.u64 [[A:%rd[0-9]+]], [[BASE:%rd[0-9]+]], 4;
; CHECK: prefetch.global.L2 [[[A]]]
; CHECK: add.u64 [[B:%rd[0-9]+]], [[BASE]], 8;
; CHECK: prefetch.global.L2 [[[B]]]
define void @inline_assembly(ptr addrspace(1) %p, i32 %x) {
  %i = add nsw i32 %x, 1
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  call void asm sideeffect "prefetch.global.L2 [$0];", "l"(ptr addrspace(1) %a)
  %j = add nsw i32 %x, 2
  %b = getelementptr i32, ptr addrspace(1) %p, i32 %j
  call void asm sideeffect "prefetch.global.L2 [$0];", "l"(ptr addrspace(1) %b)
  ret void
}
