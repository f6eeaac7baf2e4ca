; Every call that the target lacks is named with its fix, and nothing is written.
; RUN: rm -f %t.ptx
; RUN: not %llc %s -mcpu=sm_75 -mattr=+ptx65 -o %t.ptx 2>&1 | FileCheck %s --check-prefixes=CHECK,OLD
; RUN: not ls %t.ptx
; RUN: not %llc %s -mcpu=sm_120f -mattr=+ptx88 -o %t.ptx 2>&1 | FileCheck %s --check-prefixes=CHECK,NEW
; RUN: not %llc %s -mcpu=sm_100a -mattr=+ptx86 -o %t.ptx 2>&1 | FileCheck %s --check-prefix=VERSION

target triple = "nvptx64-nvidia-cuda"

; CHECK: error: {{.*}}bad_sampler{{.*}}a sampler variable needs the nvcl triple
@bad_sampler = addrspace(1) global i64 0

; OLD: error: {{.*}}later_subtarget{{.*}}llvm.nvvm.cp.async.commit.group needs sm_80 and PTX 7.0
; NEW-NOT: later_subtarget
define void @later_subtarget() {
  call void @llvm.nvvm.cp.async.commit.group()
  ret void
}

; CHECK: error: {{.*}}one_subtarget{{.*}} needs sm_90a and PTX 8.0
define void @one_subtarget() {
  call void @llvm.nvvm.wgmma.fence.sync.aligned()
  ret void
}

; CHECK: error: {{.*}}other_family{{.*}} needs sm_100f and PTX 8.8, or sm_101f and PTX 8.8, or sm_110f and PTX 9.0
; VERSION: error: {{.*}}other_family{{.*}} needs sm_100f and PTX 8.8{{$}}
define void @other_family(ptr addrspace(6) %t) {
  call void @llvm.nvvm.tcgen05.mma.shared.mxf4.block_scale(ptr addrspace(6) %t, i64 0, i64 0, i32 0, i1 true, ptr addrspace(6) %t, ptr addrspace(6) %t, i32 1, i32 0)
  ret void
}

; CHECK: error: {{.*}}withdrawn{{.*}} was withdrawn as of sm_70 and PTX 6.4
define i1 @withdrawn(i1 %p) {
  %all = call i1 @llvm.nvvm.vote.all(i1 %p)
  ret i1 %all
}

; OLD: error: {{.*}}later_overload{{.*}} needs sm_80 and PTX 7.0
define bfloat @later_overload(bfloat %x) {
  %y = call bfloat @llvm.nvvm.fabs.bf16(bfloat %x)
  ret bfloat %y
}

; CHECK: error: {{.*}}bad_type{{.*}} needs argument 1 to have type i32 or i64, not i16
define i32 @bad_type(i16 %x) {
  %bit = call i32 @llvm.nvvm.flo.u.i16(i16 %x, i1 false)
  ret i32 %bit
}

; CHECK: error: {{.*}}bad_space{{.*}} needs argument 1 to point into space generic or shared, not global
define i32 @bad_space(ptr addrspace(1) %p) {
  %word = call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16.p1(ptr addrspace(1) %p)
  ret i32 %word
}

; CHECK: error: {{.*}}bad_flag{{.*}} needs argument 2 to be 128, not 64
define void @bad_flag(ptr %p) {
  call void @llvm.nvvm.discard.L2(ptr %p, i64 64)
  ret void
}

; CHECK: error: {{.*}}bad_size{{.*}} needs a result of 1, 2, 4, 8 or 16 bytes, not 12
define <3 x i32> @bad_size(ptr addrspace(1) %p) {
  %v = call <3 x i32> @llvm.nvvm.ldu.global.i.v3i32.p1(ptr addrspace(1) %p, i32 16)
  ret <3 x i32> %v
}

; CHECK: error: {{.*}}bad_mode{{.*}} needs the independent texture mode
define void @bad_mode(i64 %t, i64 %s) {
  call { float, float, float, float } @llvm.nvvm.tex.cube.v4f32.f32(i64 %t, i64 %s, float 0.0, float 0.0, float 1.0)
  ret void
}

; CHECK: error: {{.*}}no_instruction{{.*}}llvm.nvvm.bf2h.rn has no PTX instruction
define i16 @no_instruction(bfloat %x) {
  %h = call i16 @llvm.nvvm.bf2h.rn(bfloat %x)
  ret i16 %h
}

!nvvm.annotations = !{!0}
!0 = !{ptr addrspace(1) @bad_sampler, !"sampler", i32 1}
