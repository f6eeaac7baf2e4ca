; Which tables are read from global memory.
;
; RUN: %llc -mcpu=sm_90 < %s | %assemble | FileCheck %s
; RUN: %llc -mcpu=sm_90 -ptxfold-move-local-tables=false < %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; OFF-NOT: ld.global

target triple = "nvptx64-nvidia-cuda"

; CHECK: filled_$_table[16] = {1, 1, 1, 1, 2, 1, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1}

; CHECK-LABEL: .entry filled(
; CHECK: ld.global.nc.u32
define ptx_kernel void @filled(ptr %out, i32 %i) {
  %table = alloca [4 x i32]
  %second = getelementptr inbounds i8, ptr %table, i64 4
  %p = getelementptr inbounds i32, ptr %table, i32 %i
  call void @llvm.memset.p0.i64(ptr %table, i8 1, i64 16, i1 false)
  store i32 258, ptr %second
  %v = load i32, ptr %p
  store i32 %v, ptr %out
  ret void
}

; CHECK-LABEL: .entry variable_value(
; CHECK: ld.local
define ptx_kernel void @variable_value(ptr %out, i32 %i) {
  %table = alloca [4 x i32]
  %second = getelementptr inbounds i8, ptr %table, i64 4
  %p = getelementptr inbounds i32, ptr %table, i32 %i
  call void @llvm.memset.p0.i64(ptr %table, i8 1, i64 16, i1 false)
  store i32 %i, ptr %second
  %v = load i32, ptr %p
  store i32 %v, ptr %out
  ret void
}

; CHECK-LABEL: .entry variable_place(
; CHECK: ld.local
define ptx_kernel void @variable_place(ptr %out, i32 %i) {
  %table = alloca [4 x i32]
  %second = getelementptr inbounds i8, ptr %table, i64 4
  %p = getelementptr inbounds i32, ptr %table, i32 %i
  call void @llvm.memset.p0.i64(ptr %table, i8 1, i64 16, i1 false)
  %q = getelementptr i8, ptr %table, i32 %i
  store i8 2, ptr %q
  %v = load i32, ptr %p
  store i32 %v, ptr %out
  ret void
}

; CHECK-LABEL: .entry read_early(
; CHECK: ld.local
define ptx_kernel void @read_early(ptr %out, i32 %i) {
  %table = alloca [4 x i32]
  %second = getelementptr inbounds i8, ptr %table, i64 4
  %p = getelementptr inbounds i32, ptr %table, i32 %i
  call void @llvm.memset.p0.i64(ptr %table, i8 1, i64 16, i1 false)
  %v = load i32, ptr %p
  store i32 258, ptr %second
  %w = load i32, ptr %p
  store volatile i32 %w, ptr %out
  store i32 %v, ptr %out
  ret void
}

; CHECK-LABEL: .entry written_on_one_path(
; CHECK: ld.local
define ptx_kernel void @written_on_one_path(ptr %out, i32 %i) {
  %table = alloca [4 x i32]
  %second = getelementptr inbounds i8, ptr %table, i64 4
  %p = getelementptr inbounds i32, ptr %table, i32 %i
  call void @llvm.memset.p0.i64(ptr %table, i8 1, i64 16, i1 false)
  %c = icmp eq i32 %i, 1
  br i1 %c, label %write, label %read
write:
  store i32 258, ptr %second
  br label %read
read:
  %v = load i32, ptr %p
  store i32 %v, ptr %out
  ret void
}

; CHECK-LABEL: .entry escapes(
; CHECK: ld.local
define ptx_kernel void @escapes(ptr %out, i32 %i) {
  %table = alloca [4 x i32]
  %second = getelementptr inbounds i8, ptr %table, i64 4
  %p = getelementptr inbounds i32, ptr %table, i32 %i
  call void @llvm.memset.p0.i64(ptr %table, i8 1, i64 16, i1 false)
  store volatile ptr %table, ptr %out
  %v = load i32, ptr %p
  store i32 %v, ptr %out
  ret void
}
