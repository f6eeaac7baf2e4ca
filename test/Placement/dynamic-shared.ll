; Dynamic shared memory is aligned for the widest access.
;
; RUN: %llc -mcpu=sm_90 < %s | %assemble | FileCheck %s
; RUN: %llc -mcpu=sm_90 -ptxfold-align-dynamic-shared=false < %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; OFF-NOT: .v2
; RUN: sed 's/align 16$/align 128/' %s | %llc -mcpu=sm_90 | FileCheck %s --check-prefix=MORE
; MORE: .extern .shared .align 128 .b8 dynamic[]

target triple = "nvptx64-nvidia-cuda"

; CHECK: .extern .shared .align 16 .b8 dynamic[]
@dynamic = external addrspace(3) global [0 x i64], align 8
@aligned = external addrspace(3) global [0 x i64], align 16
@elsewhere = external addrspace(3) global [64 x i64], align 8

; CHECK-LABEL: .entry unsized(
; CHECK: ld.shared.v2.u64
define ptx_kernel void @unsized(ptr %out, i32 %i) {
  %p = getelementptr inbounds [2 x i64], ptr addrspacecast (ptr addrspace(3) @dynamic to ptr), i32 %i
  %q = getelementptr inbounds i8, ptr %p, i64 8
  %a = load i64, ptr %p, align 8
  %b = load i64, ptr %q, align 8
  %sum = add i64 %a, %b
  store i64 %sum, ptr %out
  ret void
}

; ptxfold-nvcc declares the array with nvcc's alignment.
; CHECK-LABEL: .entry already_aligned(
; CHECK: ld.shared.v2.u64
define ptx_kernel void @already_aligned(ptr %out, i32 %i) {
  %p = getelementptr inbounds [2 x i64], ptr addrspacecast (ptr addrspace(3) @aligned to ptr), i32 %i
  %q = getelementptr inbounds i8, ptr %p, i64 8
  %a = load i64, ptr %p, align 8
  %b = load i64, ptr %q, align 8
  %sum = add i64 %a, %b
  store i64 %sum, ptr %out
  ret void
}

; CHECK-LABEL: .entry odd_rows(
; CHECK: ld.shared.u64
; CHECK: ld.shared.u64
define ptx_kernel void @odd_rows(ptr %out, i32 %i) {
  %p = getelementptr inbounds [3 x i64], ptr addrspacecast (ptr addrspace(3) @aligned to ptr), i32 %i
  %q = getelementptr inbounds i8, ptr %p, i64 8
  %a = load i64, ptr %p, align 8
  %b = load i64, ptr %q, align 8
  %sum = add i64 %a, %b
  store i64 %sum, ptr %out
  ret void
}

; CHECK-LABEL: .entry sized(
; CHECK: ld.shared.u64
define ptx_kernel void @sized(ptr %out, i32 %i) {
  %p = getelementptr inbounds [2 x i64], ptr addrspacecast (ptr addrspace(3) @elsewhere to ptr), i32 %i
  %q = getelementptr inbounds i8, ptr %p, i64 8
  %a = load i64, ptr %p, align 8
  %b = load i64, ptr %q, align 8
  %sum = add i64 %a, %b
  store i64 %sum, ptr %out
  ret void
}
