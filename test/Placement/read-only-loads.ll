; The __restrict__ parameters of an inlined function allow ld.global.nc.
;
; RUN: %llc -mcpu=sm_90 < %s | %assemble | FileCheck %s
; RUN: %llc -mcpu=sm_90 -ptxfold-scoped-read-only=false < %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; OFF-NOT: .nc

target triple = "nvptx64-nvidia-cuda"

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

; CHECK-LABEL: .entry barrier(
; CHECK: ld.global.u32
define ptx_kernel void @barrier(ptr %a, ptr %c, i1 %again) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0), !noalias !0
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

!0 = !{!1}
!1 = distinct !{!1, !2, !"a"}
!2 = distinct !{!2}
!3 = distinct !{!3, !2, !"c"}
!4 = !{!1, !3}
