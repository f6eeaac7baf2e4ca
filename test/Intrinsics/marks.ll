; Intrinsics that the wrappers leave out, or whose text depends on the target.
; RUN: %llc < %s -mcpu=sm_70 -mattr=+ptx62 | %assemble | FileCheck %s --check-prefixes=CHECK,OLD
; RUN: %llc < %s -mcpu=sm_70 -mattr=+ptx63 -nvptx-prec-sqrtf32=0 | %assemble | FileCheck %s --check-prefixes=CHECK,NEW

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: marks(
; CHECK-NOT: llvm.nvvm
; CHECK: pmevent.mask 32769;
; OLD: wmma.load.c.sync.row.m16n16k16.f16
; NEW: wmma.load.c.sync.aligned.row.m16n16k16.f16
define <2 x half> @marks(ptr %p) {
  call void @llvm.nvvm.compiler.warn.p0(ptr %p)
  call void @llvm.nvvm.compiler.error.p0(ptr %p)
  call void @llvm.nvvm.pm.event.mask(i16 32769)
  %c = call { <2 x half>, <2 x half>, <2 x half>, <2 x half> } @llvm.nvvm.wmma.m16n16k16.load.c.row.f16.p0(ptr %p)
  %first = extractvalue { <2 x half>, <2 x half>, <2 x half>, <2 x half> } %c, 0
  ret <2 x half> %first
}

; CHECK-LABEL: root(
; OLD: sqrt.rn.ftz.f32
; NEW: sqrt.approx.ftz.f32
define float @root(float %x) "denormal-fp-math-f32"="preserve-sign" {
  %root = call float @llvm.nvvm.sqrt.f(float %x)
  ret float %root
}

@arch = private addrspace(1) constant [12 x i8] c"__CUDA_ARCH\00"

; CHECK-LABEL: reflected(
; CHECK: st.param.u32 [func_retval0], 700;
define i32 @reflected() {
  %arch = call i32 @llvm.nvvm.reflect(ptr addrspacecast (ptr addrspace(1) @arch to ptr))
  ret i32 %arch
}

; CHECK-LABEL: wrapped(
; CHECK: ld.param.u64 [[POINTER:%rd[0-9]+]],
; CHECK-NEXT: st.param.u64 [func_retval0], [[POINTER]];
define ptr addrspace(1) @wrapped(ptr %p) {
  %same = call ptr addrspace(1) @llvm.nvvm.internal.addrspace.wrap.p1.p0(ptr %p)
  ret ptr addrspace(1) %same
}
