; A load of a phi of two state spaces goes back into the arms of the branch.
;
; RUN: %llc -mcpu=sm_90 < %s | FileCheck %s
; RUN: %llc -mcpu=sm_90 -ptxfold-split-loads=false < %s | FileCheck %s --check-prefix=OFF
; OFF-NOT: ld.shared

target triple = "nvptx64-nvidia-cuda"

@tile = addrspace(3) global [64 x i32] poison

; CHECK-LABEL: .entry merged(
; CHECK-DAG: ld.shared.u32
; CHECK-DAG: ld.global.u32
; CHECK: ret;
define ptx_kernel void @merged(ptr %data, i32 %i) {
  %near = icmp ult i32 %i, 64
  br i1 %near, label %shared, label %global
shared:
  %s = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %i
  br label %join
global:
  %g = getelementptr i32, ptr %data, i32 %i
  br label %join
join:
  %p = phi ptr [ %s, %shared ], [ %g, %global ]
  %v = load i32, ptr %p
  store i32 %v, ptr %data
  ret void
}

; CHECK-LABEL: .entry after_barrier(
; CHECK: {{bar(rier)?}}.sync
; CHECK: ld.u32
define ptx_kernel void @after_barrier(ptr %data, i32 %i) {
  %near = icmp ult i32 %i, 64
  br i1 %near, label %shared, label %global
shared:
  %s = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %i
  br label %join
global:
  %g = getelementptr i32, ptr %data, i32 %i
  br label %join
join:
  %p = phi ptr [ %s, %shared ], [ %g, %global ]
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %v = load i32, ptr %p
  store i32 %v, ptr %data
  ret void
}

; CHECK-LABEL: .entry selected(
; CHECK-DAG: ld.shared.u32
; CHECK-DAG: ld.global.u32
; CHECK: ret;
define ptx_kernel void @selected(ptr %data, i32 %i) {
  %near = icmp ult i32 %i, 64
  %base = select i1 %near, ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %data
  %p = getelementptr inbounds i32, ptr %base, i32 %i
  %v = load i32, ptr %p
  store i32 %v, ptr %data
  ret void
}

; Each use would need a branch of its own.
; CHECK-LABEL: .entry selected_for_two(
; CHECK-NOT: bra
; CHECK: ld.u32
define ptx_kernel void @selected_for_two(ptr %data, i32 %i) {
  %near = icmp ult i32 %i, 64
  %base = select i1 %near, ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %data
  %p = getelementptr inbounds i32, ptr %base, i32 %i
  %v = load i32, ptr %p
  store i32 %v, ptr %base
  ret void
}
