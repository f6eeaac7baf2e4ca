; A copy of a parameter stays in local memory if a callee casts its address to
; that space, or is out of sight and might.
;
; RUN: %llc -mcpu=sm_80 -mattr=+ptx77 < %s | %assemble \
; RUN:   | FileCheck %s --implicit-check-not=cvta.param

target triple = "nvptx64-nvidia-cuda"

define i32 @casts(ptr readonly captures(none) %p) noinline {
  %local = addrspacecast ptr %p to ptr addrspace(5)
  %v = load i32, ptr addrspace(5) %local
  ret i32 %v
}

declare i32 @elsewhere(ptr readonly captures(none))

; CHECK-LABEL: .entry cast_by_callee(
; CHECK:       st.local
define ptx_kernel void @cast_by_callee(ptr byval([3 x i32]) align 4 %a, ptr %out) {
  %copy = alloca [3 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %a, i64 12, i1 false)
  %v = call i32 @casts(ptr %copy)
  store i32 %v, ptr %out
  ret void
}

; CHECK-LABEL: .entry unknown_callee(
; CHECK:       st.local
define ptx_kernel void @unknown_callee(ptr byval([3 x i32]) align 4 %a, ptr %out) {
  %v = call i32 @elsewhere(ptr %a)
  store i32 %v, ptr %out
  ret void
}

; A pointer that was loaded from memory cannot have replaced a copy.
; CHECK-LABEL: assumed_of_loaded(
; CHECK:       ld.local.u32
define i32 @assumed_of_loaded(ptr %holder) {
  %p = load ptr, ptr %holder
  %is = call i1 @llvm.nvvm.isspacep.local(ptr %p)
  call void @llvm.assume(i1 %is)
  %v = load i32, ptr %p
  ret i32 %v
}
