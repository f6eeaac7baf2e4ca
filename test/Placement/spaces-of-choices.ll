; Selects and phis of pointers, and the memory intrinsics that take them.
;
; RUN: %llc -mcpu=sm_80 -mattr=+ptx70 < %s | %assemble > %t.ptx
; RUN: FileCheck %s < %t.ptx
; RUN: head -c 16 /dev/zero > %t.out
; RUN: ptxfold-run %t.ptx --kernel=maybe_null buf:%t.out i32:0
; RUN: od -An -td4 %t.out | FileCheck %s --check-prefix=NULL
; RUN: ptxfold-run %t.ptx --kernel=maybe_null buf:%t.out i32:1
; RUN: od -An -td4 %t.out | FileCheck %s --check-prefix=SHARED
;
; With short pointers, a null that was cast to shared and back has lost bits.
; RUN: %llc -mcpu=sm_80 -mattr=+ptx70 -nvptx-short-ptr < %s | %assemble > %t.ptx
; RUN: head -c 16 /dev/zero > %t.out
; RUN: ptxfold-run %t.ptx --kernel=maybe_null buf:%t.out i32:0
; RUN: od -An -td4 %t.out | FileCheck %s --check-prefix=NULL

target triple = "nvptx64-nvidia-cuda"

@tile = addrspace(3) global [512 x i32] undef, align 32

; CHECK-LABEL: .entry intrinsics(
; CHECK:       ldmatrix{{.*}}.shared.b16
; CHECK:       atom.cta.shared.add
; CHECK:       prefetch.global.L2
define ptx_kernel void @intrinsics(ptr %out, i1 %c, i32 %n) {
entry:
  %low = addrspacecast ptr addrspace(3) @tile to ptr
  %high = getelementptr inbounds i8, ptr %low, i64 1024
  %half = select i1 %c, ptr %low, ptr %high
  br label %loop
loop:
  %p = phi ptr [ %half, %entry ], [ %next, %loop ]
  %m = call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16.p0(ptr %p)
  %old = call i32 @llvm.nvvm.atomic.add.gen.i.cta.i32.p0(ptr %p, i32 %m)
  %next = getelementptr inbounds i8, ptr %p, i64 16
  %more = icmp ne i32 %old, %n
  br i1 %more, label %loop, label %done
done:
  call void @llvm.nvvm.prefetch.L2(ptr %out)
  ret void
}

; CHECK-LABEL: .entry two_spaces(
; CHECK:       st.u32
define ptx_kernel void @two_spaces(ptr %out, i1 %c) {
  %p = select i1 %c, ptr %out, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  store i32 1, ptr %p
  ret void
}

; The access is to shared memory. The pointer is null exactly when it was chosen
; to be, even where the array is at shared address zero.
; CHECK-LABEL: .entry maybe_null(
; CHECK:       st.shared.u32
; NULL:   {{^ *}}0 0 1 0
; SHARED: {{ }}0 7{{$}}
define ptx_kernel void @maybe_null(ptr %out, i32 %present) {
entry:
  %c = icmp ne i32 %present, 0
  %p = select i1 %c, ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr null
  store ptr %p, ptr %out
  %null = icmp eq ptr %p, null
  %flag = zext i1 %null to i32
  %out2 = getelementptr i32, ptr %out, i64 2
  store i32 %flag, ptr %out2
  br i1 %null, label %done, label %use
use:
  store i32 7, ptr %p
  %v = load volatile i32, ptr addrspace(3) @tile
  %out3 = getelementptr i32, ptr %out, i64 3
  store i32 %v, ptr %out3
  br label %done
done:
  ret void
}
