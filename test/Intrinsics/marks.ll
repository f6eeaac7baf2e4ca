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
