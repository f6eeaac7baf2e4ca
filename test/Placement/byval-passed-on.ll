; A by-value kernel parameter copied to a temporary that is only read, at a run-time index.
;
; RUN: %llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_90 -mattr=+ptx80 < %s | %assemble \
; RUN:   | FileCheck %s --implicit-check-not=.local --implicit-check-not=bra

; CHECK: mov.u{{32|64}} {{.*}}, lookup_param_0;
; CHECK: ld.param.u32 [[V:%r[0-9]+]], [%r
; CHECK: st.global.u32 [{{.*}}], [[V]];
define ptx_kernel void @lookup(ptr byval([96 x i32]) align 4 %t, ptr addrspace(1) %out, i64 %i) {
  %tmp = alloca [96 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %tmp, ptr align 4 %t, i64 384, i1 false)
  %a = getelementptr inbounds i32, ptr %tmp, i64 %i
  %v = load i32, ptr %a
  store i32 %v, ptr addrspace(1) %out
  ret void
}
