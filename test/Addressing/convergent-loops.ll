; With n = 112, lanes 0 to 15 make four iterations and the others three. A
; remainder loop would split the warp between two copies of the mma.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 < %s | FileCheck %s
; CHECK: mma.sync
; CHECK-NOT: mma.sync
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %out, i32 %n, i32 %b) {
entry:
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %whole = ashr i32 %n, 5
  %left = sub i32 %n, %lane
  %rounded = add i32 %left, 31
  %trips = ashr i32 %rounded, 5
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %full = icmp slt i32 %i, %whole
  br i1 %full, label %matrix, label %latch
matrix:
  %d = call {i32, i32} @llvm.nvvm.mma.m8n8k16.row.col.s8(i32 %i, i32 %b, i32 0, i32 0)
  %m = extractvalue {i32, i32} %d, 0
  br label %latch
latch:
  %v = phi i32 [ %m, %matrix ], [ 0, %loop ]
  %p = getelementptr inbounds [32 x i32], ptr addrspace(1) %out, i32 %i, i32 %lane
  store i32 %v, ptr addrspace(1) %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %trips
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
