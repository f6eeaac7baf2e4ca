; Alias scopes, which come from __restrict__, allow ld.global.nc.
;
; RUN: %llc -mcpu=sm_90 < %s | %assemble | FileCheck %s
; RUN: %llc -mcpu=sm_90 -ptxfold-scoped-read-only=false < %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; OFF-NOT: .nc

target triple = "nvptx64-nvidia-cuda"

@cell = internal addrspace(3) global ptr undef
declare void @unknown()

; CHECK-LABEL: .entry inlined(
; CHECK: ld.global.nc.u32
define ptx_kernel void @inlined(ptr %a, ptr %c, i1 %again) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %a, !alias.scope !0
  store i32 %v, ptr %c, !noalias !0
  ret void
}

; CHECK-LABEL: .entry store_outside(
; CHECK: ld.global.u32
define ptx_kernel void @store_outside(ptr %a, ptr %c, i1 %again) {
  store i8 0, ptr %c
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %a, !alias.scope !0
  store i32 %v, ptr %c, !noalias !0
  ret void
}

; CHECK-LABEL: .entry restricted_store(
; CHECK: ld.global.nc.u32
define ptx_kernel void @restricted_store(ptr %a, ptr %c, i1 %again) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %a, !noalias !0
  store i32 %v, ptr %c, !alias.scope !0
  ret void
}

; CHECK-LABEL: .entry barrier_inside(
; CHECK: ld.global.nc.u32
define ptx_kernel void @barrier_inside(ptr %a, ptr %c, i1 %again) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %v = load i32, ptr %a, !alias.scope !0
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 %v, ptr %c, !noalias !0
  ret void
}

; CHECK-LABEL: .entry barrier_after(
; CHECK: ld.global.nc.u32
define ptx_kernel void @barrier_after(ptr %a, ptr %c, i1 %again) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %a, !alias.scope !0
  store i32 %v, ptr %c, !noalias !0
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

; CHECK-LABEL: .entry barrier_before(
; CHECK: ld.global.u32
define ptx_kernel void @barrier_before(ptr %a, ptr %c, i1 %again) {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %a, !alias.scope !0
  store i32 %v, ptr %c, !noalias !0
  ret void
}

; One thread may wait at the second barrier while another is at the first.
; CHECK-LABEL: .entry barrier_on_each_side(
; CHECK: ld.global.u32
define ptx_kernel void @barrier_on_each_side(ptr %a, ptr %c, i1 %again) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %a, !alias.scope !0
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 %v, ptr %c, !noalias !0
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

; CHECK-LABEL: .entry one_array(
; CHECK: ld.global.u32
define ptx_kernel void @one_array(ptr %a, ptr %c, i1 %again) {
  %b = getelementptr i8, ptr %a, i64 256
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %a, !alias.scope !0
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 %v, ptr %b, !noalias !0
  ret void
}

; CHECK-LABEL: .entry through_memory(
; CHECK: ld.global.u32
define ptx_kernel void @through_memory(ptr %a, ptr %c, i1 %again) {
  store ptr %a, ptr addrspace(3) @cell
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %b = load ptr, ptr addrspace(3) @cell
  %v = load i32, ptr %a, !alias.scope !0
  store i32 %v, ptr %b, !noalias !0
  ret void
}

; CHECK-LABEL: .entry shuffle(
; CHECK: ld.global.nc.u32
define ptx_kernel void @shuffle(ptr %a, ptr %c, i1 %again) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %a, !alias.scope !0
  %w = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %v, i32 1, i32 31)
  store i32 %w, ptr %c, !noalias !0
  ret void
}

; CHECK-LABEL: .entry accumulate(
; CHECK: ld.global.nc.u32
define ptx_kernel void @accumulate(ptr %a, ptr %c, i1 %again) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %a, !alias.scope !0
  atomicrmw add ptr %c, i32 %v monotonic, !noalias !0
  ret void
}

; CHECK-LABEL: .entry accumulate_outside(
; CHECK: ld.global.u32
define ptx_kernel void @accumulate_outside(ptr %a, ptr %c, i1 %again) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %a, !alias.scope !0
  atomicrmw add ptr %c, i32 %v monotonic
  ret void
}

; CHECK-LABEL: .entry poll(
; CHECK: ld.global.u32
define ptx_kernel void @poll(ptr %a, ptr %c, i1 %again) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  br label %loop
loop:
  %flag = atomicrmw add ptr %c, i32 2 monotonic, !noalias !0
  %wait = icmp eq i32 %flag, 0
  br i1 %wait, label %loop, label %exit
exit:
  %v = load i32, ptr %a, !alias.scope !0
  store i32 %v, ptr %c, !noalias !0
  ret void
}

; CHECK-LABEL: .entry volatile_flag(
; CHECK: ld.global.u32
define ptx_kernel void @volatile_flag(ptr %a, ptr %c, i1 %again) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %flag = load volatile i16, ptr %c, !noalias !0
  %v = load i32, ptr %a, !alias.scope !0
  store i32 %v, ptr %c, !noalias !0
  ret void
}

; CHECK-LABEL: .entry fence(
; CHECK: ld.global.u32
define ptx_kernel void @fence(ptr %a, ptr %c, i1 %again) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  fence acquire
  %v = load i32, ptr %a, !alias.scope !0
  store i32 %v, ptr %c, !noalias !0
  ret void
}

; The grid before this one may still be writing.
; CHECK-LABEL: .entry earlier_grid(
; CHECK: ld.global.u32
define ptx_kernel void @earlier_grid(ptr %a, ptr %c, i1 %again) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  call void @llvm.nvvm.griddepcontrol.wait()
  %v = load i32, ptr %a, !alias.scope !0
  store i32 %v, ptr %c, !noalias !0
  ret void
}

; CHECK-LABEL: .entry assembly(
; CHECK: ld.global.u32
define ptx_kernel void @assembly(ptr %a, ptr %c, i1 %again) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  call void asm sideeffect "st.u8 [$0], 0;", "l"(ptr %a), !noalias !0
  %v = load i32, ptr %a, !alias.scope !0
  store i32 %v, ptr %c, !noalias !0
  ret void
}

; CHECK-LABEL: .entry arithmetic_assembly(
; CHECK: ld.global.nc.u32
define ptx_kernel void @arithmetic_assembly(ptr %a, ptr %c, i1 %again) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %a, !alias.scope !0
  %w = call i32 asm "popc.b32 $0, $1;", "=r,r"(i32 %v) memory(none)
  store i32 %w, ptr %c, !noalias !0
  ret void
}

; CHECK-LABEL: .entry undeclared_write(
; CHECK: ld.global.u32
define ptx_kernel void @undeclared_write(ptr %a, ptr %c, i1 %again) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %a, !alias.scope !0
  %w = call i32 asm "atom.exch.b32 $0, [$1], $2;", "=r,l,r"(ptr %a, i32 %v) memory(none)
  store i32 %w, ptr %c, !noalias !0
  ret void
}

; CHECK-LABEL: .entry call(
; CHECK: ld.global.u32
define ptx_kernel void @call(ptr %a, ptr %c, i1 %again) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  call void @unknown(), !noalias !0
  %v = load i32, ptr %a, !alias.scope !0
  store i32 %v, ptr %c, !noalias !0
  ret void
}

; CHECK-LABEL: .entry atomic(
; CHECK: ld.global.u32
define ptx_kernel void @atomic(ptr %a, ptr %c, i1 %again) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %flag = load atomic i16, ptr %c acquire, align 2, !noalias !0
  %v = load i32, ptr %a, !alias.scope !0
  store i32 %v, ptr %c, !noalias !0
  ret void
}

; CHECK-LABEL: .entry entered_again(
; CHECK: ld.global.u32
define ptx_kernel void @entered_again(ptr %a, ptr %c, i1 %again) {
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %a, !alias.scope !0
  store i32 %v, ptr %c, !noalias !0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: .entry either_pointer(
; CHECK: ld.global.u32
define ptx_kernel void @either_pointer(ptr %a, ptr %c, i1 %again) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %a, !alias.scope !4
  store i32 %v, ptr %c, !noalias !0
  ret void
}

; The inliner makes the scopes.
; RUN: opt -O3 %s | %llc -mcpu=sm_90 | FileCheck %s --check-prefix=INLINER
; INLINER-LABEL: .entry calls_helper(
; INLINER: ld.global.nc.u32
define ptx_kernel void @calls_helper(ptr %a, ptr %c) {
  call void @helper(ptr %a, ptr %c)
  ret void
}

define void @helper(ptr noalias %a, ptr noalias %c) {
  %v = load i32, ptr %a
  store i32 %v, ptr %c
  ret void
}

define void @helper_with_barrier(ptr noalias %a, ptr noalias %c) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %from = getelementptr i32, ptr %a, i32 %t
  %to = getelementptr i32, ptr %c, i32 %t
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %w = load i32, ptr %a
  %x = load i32, ptr %c
  %sum = xor i32 %w, %x
  %far = getelementptr i32, ptr %to, i32 64
  store i32 %sum, ptr %far
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2, !"a"}
!2 = distinct !{!2}
!3 = distinct !{!3, !2, !"c"}
!4 = !{!1, !3}
