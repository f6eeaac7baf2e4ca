; A generic pointer whose space is known gives the instruction of that space,
; where there is one.
; RUN: %llc < %s -mcpu=sm_90 -mattr=+ptx80 | %assemble | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

@tile = addrspace(3) global [1024 x i8] undef, align 128
@table = addrspace(4) global [1024 x i8] zeroinitializer, align 128

; CHECK-LABEL: .entry overloaded(
; CHECK: wmma.load.a.sync.aligned.row.m8n8k4.global.f64 {{.*}}, [%rd{{[0-9]+}}+256], 8;
; CHECK: ldmatrix.sync.aligned.m8n8.x1.shared.b16 {{.*}}, [tile+16];
; CHECK: atom.cta.shared.add.s32 {{.*}}, [tile+16],
; CHECK: stmatrix.sync.aligned.m8n8.x1.shared.b16 [tile],
define ptx_kernel void @overloaded(ptr %global) {
  %a = getelementptr i8, ptr %global, i64 256
  %fragment = call double @llvm.nvvm.wmma.m8n8k4.load.a.row.stride.f64.p0(ptr %a, i32 8)
  store volatile double %fragment, ptr %global
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  %row = getelementptr i8, ptr %shared, i64 16
  %word = call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16.p0(ptr %row)
  %old = call i32 @llvm.nvvm.atomic.add.gen.i.cta.i32.p0(ptr %row, i32 %word)
  call void @llvm.nvvm.stmatrix.sync.aligned.m8n8.x1.b16.p0(ptr nonnull %shared, i32 %old)
  ret void
}

; CHECK-LABEL: .entry named_forms(
; CHECK: mbarrier.init.shared.b64 [tile],
; CHECK: prefetch.global.L2 [
; CHECK: discard.global.L2 [
define ptx_kernel void @named_forms(ptr %global) {
  call void @llvm.nvvm.mbarrier.init(ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 32)
  call void @llvm.nvvm.prefetch.L2(ptr %global)
  call void @llvm.nvvm.discard.L2(ptr %global, i64 128)
  ret void
}

; CHECK-LABEL: .entry no_such_form(
; CHECK: prefetch.L2 [%rd
; CHECK: wmma.load.a.sync.aligned.row.m8n8k4.f64 {{.*}}, [%rd
define ptx_kernel void @no_such_form(ptr %global) {
  call void @llvm.nvvm.prefetch.L2(ptr addrspacecast (ptr addrspace(3) @tile to ptr))
  %fragment = call double @llvm.nvvm.wmma.m8n8k4.load.a.row.f64.p0(ptr addrspacecast (ptr addrspace(4) @table to ptr))
  store double %fragment, ptr %global
  ret void
}

; CHECK-LABEL: known_tests(
; CHECK-NOT: isspacep
; CHECK: st.param.u32 [func_retval0], 5;
define i32 @known_tests(ptr addrspace(3) %shared) {
  %p = addrspacecast ptr addrspace(3) %shared to ptr
  %a = call i1 @llvm.nvvm.isspacep.shared(ptr %p)
  %b = call i1 @llvm.nvvm.isspacep.global(ptr %p)
  %c = call i1 @llvm.nvvm.isspacep.shared.cluster(ptr %p)
  %one = select i1 %a, i32 1, i32 0
  %two = select i1 %b, i32 2, i32 0
  %four = select i1 %c, i32 4, i32 0
  %low = or i32 %one, %two
  %all = or i32 %low, %four
  ret i32 %all
}

; The address may or may not be in this CTA's part of the cluster.
; CHECK-LABEL: unknown_test(
; CHECK: isspacep.shared %p
define i1 @unknown_test(ptr addrspace(7) %cluster) {
  %p = addrspacecast ptr addrspace(7) %cluster to ptr
  %own = call i1 @llvm.nvvm.isspacep.shared(ptr %p)
  ret i1 %own
}
