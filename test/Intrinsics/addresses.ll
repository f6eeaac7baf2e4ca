; Constants and symbols fold into every address that PTX lets have them.
; RUN: %llc < %s -mcpu=sm_100a -mattr=+ptx88 | %assemble | FileCheck %s
; RUN: %llc < %s -mcpu=sm_100a -mattr=+ptx88 -nvptx-short-ptr | %assemble | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

@tile = addrspace(3) global [1024 x i8] undef, align 128

; CHECK-LABEL: .func both_sides(
; CHECK: cp.async.cg.shared.global [tile+64], [%rd{{[0-9]+}}+-32], 16;
define void @both_sides(ptr addrspace(1) %source) {
  %from = getelementptr i8, ptr addrspace(1) %source, i64 -32
  %to = getelementptr i8, ptr addrspace(3) @tile, i32 64
  call void @llvm.nvvm.cp.async.cg.shared.global.16(ptr addrspace(3) %to, ptr addrspace(1) %from)
  ret void
}

; CHECK-LABEL: range_edges(
; CHECK: prefetch.global.L2 [%rd{{[0-9]+}}+2147483647];
; CHECK: prefetch.global.L2 [%rd{{[0-9]+}}];
define void @range_edges(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %last = getelementptr i8, ptr addrspace(1) %p, i64 2147483647
  call void @llvm.nvvm.prefetch.global.L2(ptr addrspace(1) %last)
  %beyond = getelementptr i8, ptr addrspace(1) %q, i64 2147483648
  call void @llvm.nvvm.prefetch.global.L2(ptr addrspace(1) %beyond)
  ret void
}

; ptxas rejects an offset on the tensor map.
; CHECK-LABEL: tensor_map(
; CHECK: add.u64 [[MAP:%rd[0-9]+]], %rd{{[0-9]+}}, 128;
; CHECK: cp.async.bulk.tensor.1d.shared::cta.global.tile.mbarrier::complete_tx::bytes
; CHECK-SAME: [tile+128], {{\[}}[[MAP]], {%r{{[0-9]+}}}], [tile+8];
define void @tensor_map(ptr %maps, i32 %x) {
  %map = getelementptr i8, ptr %maps, i64 128
  %to = getelementptr i8, ptr addrspace(3) @tile, i32 128
  %barrier = getelementptr i8, ptr addrspace(3) @tile, i32 8
  call void @llvm.nvvm.cp.async.bulk.tensor.g2s.cta.tile.1d(ptr addrspace(3) %to, ptr addrspace(3) %barrier, ptr %map, i32 %x, i64 0, i1 false)
  ret void
}

; CHECK-LABEL: tensor_memory(
; CHECK: tcgen05.ld.sync.aligned.32x32b.x2.b32 {[[A:%r[0-9]+]], [[B:%r[0-9]+]]}, [[[BASE:%r[0-9]+]]+8];
; CHECK: tcgen05.st.sync.aligned.32x32b.x2.unpack::16b.b32 [[[BASE]]+16], {[[B]], [[A]]};
define void @tensor_memory(ptr addrspace(6) %base) {
  %from = getelementptr i8, ptr addrspace(6) %base, i32 8
  %to = getelementptr i8, ptr addrspace(6) %base, i32 16
  %pair = call <2 x i32> @llvm.nvvm.tcgen05.ld.32x32b.x2(ptr addrspace(6) %from, i1 false)
  %swapped = shufflevector <2 x i32> %pair, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  call void @llvm.nvvm.tcgen05.st.32x32b.x2(ptr addrspace(6) %to, <2 x i32> %swapped, i1 true)
  ret void
}

; CHECK-LABEL: stack_slot(
; CHECK: prefetch.local.L1 [{{.+}}+12];
define void @stack_slot() {
  %slot = alloca [4 x i32]
  %last = getelementptr i32, ptr %slot, i64 3
  call void @llvm.nvvm.prefetch.L1(ptr %last)
  ret void
}
