; With short pointers, the middle end keeps all 64 bits of a generic distance.
; RUN: ptxfold-generate %s
; RUN: not ptxfold-generate %s -ptxfold-stock
; RUN: opt -O2 -nvptx-short-ptr %s | llc -nvptx-short-ptr | FileCheck %s
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [16 x i32] undef

define internal i64 @distance(ptr %from, ptr %to) {
  %low = ptrtoint ptr %from to i64
  %high = ptrtoint ptr %to to i64
  %distance = sub i64 %high, %low
  ret i64 %distance
}

define ptx_kernel void @test(ptr "test-value"="200000000000" %out, i32 "test-value"="2" %i) "test-optimize-ir" {
  %cell = getelementptr inbounds i32, ptr addrspace(3) @tile, i32 %i
  %near = addrspacecast ptr addrspace(3) %cell to ptr
  %far = getelementptr i8, ptr %near, i64 12884901888
  %first = call i64 @distance(ptr %near, ptr %far)
  store i64 %first, ptr %out

  %bits = ptrtoint ptr %near to i64
  %moved = add i64 %bits, 4294967296
  %rebuilt = inttoptr i64 %moved to ptr
  %same = icmp eq ptr %rebuilt, %near
  %second = zext i1 %same to i64
  %second.out = getelementptr i64, ptr %out, i32 1
  store i64 %second, ptr %second.out

  %third = call i64 @distance(ptr addrspacecast (ptr addrspace(3) @tile to ptr),
      ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 8589934592))
  %third.out = getelementptr i64, ptr %out, i32 2
  store i64 %third, ptr %third.out
  ret void
}

; A hidden pointer still gets its space and its offset.
; CHECK-LABEL: .entry keeps_space(
; CHECK: st.volatile.shared.u32 [{{.*}}+8],
define ptx_kernel void @keeps_space(i32 %i) {
  %cell = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %i
  %later = getelementptr i8, ptr %cell, i64 8
  store volatile i32 %i, ptr %later
  ret void
}
