; Where addresses have 32 bits, a wrapping 32-bit index needs no fact.
;
; RUN: %llc -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 < %s | %assemble \
; RUN:   | FileCheck %s

; CHECK-LABEL: in_shared(
; CHECK-NOT: add.u64
; CHECK: ld.shared.u32 %r{{[0-9]+}}, [%r{{[0-9]+}}+132]
define i32 @in_shared(ptr addrspace(3) %p, i32 %x) {
  %i = add i32 %x, 33
  %e = zext i32 %i to i64
  %a = getelementptr i32, ptr addrspace(3) %p, i64 %e
  %v = load i32, ptr addrspace(3) %a
  ret i32 %v
}

; CHECK-LABEL: in_const(
; CHECK-NOT: add.u64
; CHECK: ld.const.u32 %r{{[0-9]+}}, [%r{{[0-9]+}}+132]
define i32 @in_const(ptr addrspace(4) %p, i32 %x) {
  %i = add i32 %x, 33
  %e = zext i32 %i to i64
  %a = getelementptr i32, ptr addrspace(4) %p, i64 %e
  %v = load i32, ptr addrspace(4) %a
  ret i32 %v
}

; CHECK-LABEL: in_local(
; CHECK-NOT: add.u64
; CHECK: ld.local.u32 %r{{[0-9]+}}, [%r{{[0-9]+}}+132]
define i32 @in_local(ptr addrspace(5) %p, i32 %x) {
  %i = add i32 %x, 33
  %e = zext i32 %i to i64
  %a = getelementptr i32, ptr addrspace(5) %p, i64 %e
  %v = load i32, ptr addrspace(5) %a
  ret i32 %v
}

; CHECK-LABEL: in_cluster(
; CHECK-NOT: add.u64
; CHECK: add.u32 {{.*}}, 132;
; CHECK: ld.shared::cluster.u32 %r{{[0-9]+}}, [%r{{[0-9]+}}]
define i32 @in_cluster(ptr addrspace(7) %p, i32 %x) {
  %i = add i32 %x, 33
  %e = zext i32 %i to i64
  %a = getelementptr i32, ptr addrspace(7) %p, i64 %e
  %v = load i32, ptr addrspace(7) %a
  ret i32 %v
}

; CHECK-LABEL: in_global(
; CHECK: ld.global.u32 %r{{[0-9]+}}, [%rd{{[0-9]+}}]
define i32 @in_global(ptr addrspace(1) %p, i32 %x) {
  %i = add i32 %x, 33
  %e = zext i32 %i to i64
  %a = getelementptr i32, ptr addrspace(1) %p, i64 %e
  %v = load i32, ptr addrspace(1) %a
  ret i32 %v
}

; CHECK-LABEL: in_generic(
; CHECK: ld.u32 %r{{[0-9]+}}, [%rd{{[0-9]+}}]
define i32 @in_generic(ptr %p, i32 %x) {
  %i = add i32 %x, 33
  %e = zext i32 %i to i64
  %a = getelementptr i32, ptr %p, i64 %e
  %v = load i32, ptr %a
  ret i32 %v
}

; x = 250 reads tile[4], not tile[260].
; CHECK-LABEL: byte_index_still_wraps(
; CHECK: ld.shared.u32 %r{{[0-9]+}}, [%r{{[0-9]+}}]
define i32 @byte_index_still_wraps(ptr addrspace(3) %tile, i8 %x) {
  %sum = add i8 %x, 10
  %i = zext i8 %sum to i64
  %a = getelementptr inbounds i32, ptr addrspace(3) %tile, i64 %i
  %v = load i32, ptr addrspace(3) %a
  ret i32 %v
}

; CHECK-LABEL: stored_pointer_keeps_its_bits(
; CHECK: mul.wide.u32
; CHECK: add.u64 [[WHOLE:%rd[0-9]+]]
; CHECK: st.global.u64 [%rd{{[0-9]+}}], [[WHOLE]]
define void @stored_pointer_keeps_its_bits(ptr addrspace(3) %p, i32 %x, ptr addrspace(1) %out) {
  %i = add i32 %x, 33
  %e = zext i32 %i to i64
  %a = getelementptr i32, ptr addrspace(3) %p, i64 %e
  store i32 0, ptr addrspace(3) %a
  store ptr addrspace(3) %a, ptr addrspace(1) %out
  ret void
}

@tile = internal addrspace(3) global [1056 x float] undef, align 4

; CHECK-LABEL: one_base_for_a_column(
; CHECK: mov.u32 %r{{[0-9]+}}, tile;
; CHECK: st.shared.{{.}}32 [[[BASE:%r[0-9]+]]],
; CHECK: ld.shared.f32 %r{{[0-9]+}}, [[[BASE]]+132]
define ptx_kernel void @one_base_for_a_column(ptr addrspace(1) %out, i32 %row) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %r = mul nsw i32 %row, 33
  %i = add nsw i32 %r, %t
  %a = getelementptr inbounds float, ptr addrspace(3) @tile, i32 %i
  store float 1.0, ptr addrspace(3) %a
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %j = add nsw i32 %i, 33
  %b = getelementptr inbounds float, ptr addrspace(3) @tile, i32 %j
  %v = load float, ptr addrspace(3) %b
  store float %v, ptr addrspace(1) %out
  ret void
}
