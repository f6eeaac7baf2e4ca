; A loaded pointer is global if no other kind of address can have been stored.
;
; RUN: %llc -mcpu=sm_90 < %s | %assemble | FileCheck %s
; RUN: %llc -mcpu=sm_90 -ptxfold-prove-loaded-pointers=false < %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; The address of constant memory may have been stored by any kernel.
; RUN: sed 's/^;LEAK //' %s | %llc -mcpu=sm_90 | FileCheck %s --check-prefix=OFF
; RUN: sed 's/^;INITIAL //' %s | %llc -mcpu=sm_90 | FileCheck %s --check-prefix=OFF
; OFF-NOT: st.global.u16

target triple = "nvptx64-nvidia-cuda"

@tile = addrspace(3) global [64 x i32] poison
@weights = addrspace(4) global [4 x i32] zeroinitializer
;INITIAL @start = addrspace(1) global ptr addrspacecast (ptr addrspace(4) @weights to ptr)
;LEAK define ptr @weights_address() { ret ptr addrspacecast (ptr addrspace(4) @weights to ptr) }

declare void @unknown()

define void @publish(ptr %table) noinline {
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %table
  ret void
}

; CHECK-LABEL: .entry only_accessed(
; CHECK: st.global.u16
define ptx_kernel void @only_accessed(ptr %table, i32 %i) {
  %s = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %i
  store i32 %i, ptr %s
  %p = load ptr, ptr %table
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: .entry stored_argument(
; CHECK: st.global.u16
define ptx_kernel void @stored_argument(ptr %table, ptr %given, i1 %first) {
  %index = zext i1 %first to i32
  %slot = getelementptr ptr, ptr %table, i32 %index
  store ptr %given, ptr %slot
  %p = load ptr, ptr %table
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: .entry stored(
; CHECK: st.u16
define ptx_kernel void @stored(ptr %table, i32 %i) {
  %s = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %i
  %slot = getelementptr ptr, ptr %table, i32 %i
  store ptr %s, ptr %slot
  %p = load ptr, ptr %table
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: .entry stored_as_integer(
; CHECK: st.u16
define ptx_kernel void @stored_as_integer(ptr %table, i32 %i) {
  %slot = getelementptr ptr, ptr %table, i32 %i
  store i64 ptrtoint (ptr addrspacecast (ptr addrspace(3) @tile to ptr) to i64), ptr %slot
  %p = load ptr, ptr %table
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: .entry local_stored(
; CHECK: st.u16
define ptx_kernel void @local_stored(ptr %table, i32 %i) {
  %a = alloca i32
  %slot = getelementptr ptr, ptr %table, i32 %i
  store ptr %a, ptr %slot
  %p = load ptr, ptr %table
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: .entry stored_by_callee(
; CHECK: st.u16
define ptx_kernel void @stored_by_callee(ptr %table, i32 %i) {
  call void @publish(ptr %table)
  %p = load ptr, ptr %table
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: .entry unknown_callee(
; CHECK: st.u16
define ptx_kernel void @unknown_callee(ptr %table, i32 %i) {
  call void @unknown()
  %p = load ptr, ptr %table
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: .entry made_by_assembly(
; CHECK: st.u16
define ptx_kernel void @made_by_assembly(ptr %table, i32 %i) {
  %s = call i64 asm "cvta.shared.u64 $0, 0;", "=l"()
  %slot = getelementptr ptr, ptr %table, i32 %i
  store i64 %s, ptr %slot
  %p = load ptr, ptr %table
  store i16 1, ptr %p
  ret void
}
