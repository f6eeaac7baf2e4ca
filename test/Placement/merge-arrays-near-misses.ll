; Arrays that something beside their function could see keep their own symbols.
; Each stands beside @plain, which could be merged with any other.
;
; RUN: %llc -mcpu=sm_90 < %s | %assemble \
; RUN:   | FileCheck %s --implicit-check-not='_$_shared' --implicit-check-not='_$_const'

target triple = "nvptx64-nvidia-cuda"

@plain = internal addrspace(3) global [8 x i32] undef
@plain_table = internal addrspace(4) constant [2 x i32] [i32 1, i32 2]

; CHECK-DAG: .b8 dynamic[
@dynamic = external addrspace(3) global [0 x i32]
; CHECK-DAG: .b8 exported[
@exported = addrspace(3) global [8 x i32] undef
; CHECK-DAG: .b8 replaceable[
@replaceable = weak addrspace(3) global [8 x i32] undef
; CHECK-DAG: .b8 kept[
@kept = internal addrspace(3) global [8 x i32] undef
; CHECK-DAG: .b8 two_users[
@two_users = internal addrspace(3) global [8 x i32] undef
; CHECK-DAG: .b8 in_assembly[
@in_assembly = internal addrspace(3) global [8 x i32] undef
; CHECK-DAG: .b8 in_callee_too[
@in_callee_too = linkonce_odr addrspace(3) global [8 x i32] undef
; CHECK-DAG: .b8 set_by_host[
@set_by_host = internal addrspace(4) externally_initialized constant [2 x i32] zeroinitializer
; CHECK-DAG: .b8 exported_table[
@exported_table = addrspace(4) constant [2 x i32] [i32 3, i32 4]
; CHECK-DAG: .b8 pointed_to[
@pointed_to = internal addrspace(4) constant [2 x i32] [i32 5, i32 6]

@llvm.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(3) @kept to ptr)], section "llvm.metadata"
@pointer = addrspace(1) global ptr addrspace(4) @pointed_to

declare void @elsewhere()

define ptx_kernel void @k(i32 %i) {
  %plain = getelementptr i32, ptr addrspace(3) @plain, i32 %i
  store i32 1, ptr addrspace(3) %plain
  %dynamic = getelementptr i32, ptr addrspace(3) @dynamic, i32 %i
  store i32 1, ptr addrspace(3) %dynamic
  %exported = getelementptr i32, ptr addrspace(3) @exported, i32 %i
  store i32 1, ptr addrspace(3) %exported
  %replaceable = getelementptr i32, ptr addrspace(3) @replaceable, i32 %i
  store i32 1, ptr addrspace(3) %replaceable
  %kept = getelementptr i32, ptr addrspace(3) @kept, i32 %i
  store i32 1, ptr addrspace(3) %kept
  %two_users = getelementptr i32, ptr addrspace(3) @two_users, i32 %i
  store i32 1, ptr addrspace(3) %two_users
  %in_assembly = getelementptr i32, ptr addrspace(3) @in_assembly, i32 %i
  store i32 1, ptr addrspace(3) %in_assembly
  %in_callee_too = getelementptr i32, ptr addrspace(3) @in_callee_too, i32 %i
  store i32 1, ptr addrspace(3) %in_callee_too
  %plain_table = getelementptr i32, ptr addrspace(4) @plain_table, i32 %i
  load volatile i32, ptr addrspace(4) %plain_table
  %set_by_host = getelementptr i32, ptr addrspace(4) @set_by_host, i32 %i
  load volatile i32, ptr addrspace(4) %set_by_host
  %exported_table = getelementptr i32, ptr addrspace(4) @exported_table, i32 %i
  load volatile i32, ptr addrspace(4) %exported_table
  %pointed_to = getelementptr i32, ptr addrspace(4) @pointed_to, i32 %i
  load volatile i32, ptr addrspace(4) %pointed_to
  call void asm sideeffect "st.shared.u32 [in_assembly], 2;", ""()
  call void @elsewhere()
  ret void
}

define void @second_user() {
  store i32 1, ptr addrspace(3) @two_users
  ret void
}

; With no index there is no arithmetic to save.
; CHECK: st.shared.u32 [left+4],
; CHECK: st.shared.u32 [right],
@left = internal addrspace(3) global [8 x i32] undef
@right = internal addrspace(3) global [8 x i32] undef
define ptx_kernel void @constant_addresses() {
  store i32 1, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @left, i32 4)
  store i32 1, ptr addrspace(3) @right
  ret void
}
