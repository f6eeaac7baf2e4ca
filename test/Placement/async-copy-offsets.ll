; Memory intrinsics other than loads and stores, each given base plus a constant.
;
; RUN: %llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_90 -mattr=+ptx80 < %s | %assemble \
; RUN:   | FileCheck %s --implicit-check-not='add.'

; CHECK: cp.async.ca.shared.global [[[S:%rd?[0-9]+]]+16], [[[G:%rd[0-9]+]]+32], 16;
; CHECK: mbarrier.init.shared.b64 [[[S]]+48],
; CHECK: prefetch.global.L2 [[[G]]+256];
; CHECK: ldmatrix{{.*}}, [[[S]]+512];
; CHECK: stmatrix{{.*}} [[[S]]+1024],
define i32 @stage(ptr addrspace(3) %s, ptr addrspace(1) %g) {
  %s1 = getelementptr i8, ptr addrspace(3) %s, i64 16
  %g1 = getelementptr i8, ptr addrspace(1) %g, i64 32
  call void @llvm.nvvm.cp.async.ca.shared.global.16(ptr addrspace(3) %s1, ptr addrspace(1) %g1)
  %s2 = getelementptr i8, ptr addrspace(3) %s, i64 48
  call void @llvm.nvvm.mbarrier.init.shared(ptr addrspace(3) %s2, i32 32)
  %g2 = getelementptr i8, ptr addrspace(1) %g, i64 256
  call void @llvm.nvvm.prefetch.global.L2(ptr addrspace(1) %g2)
  %s3 = getelementptr i8, ptr addrspace(3) %s, i64 512
  %m = call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16.p3(ptr addrspace(3) %s3)
  %s4 = getelementptr i8, ptr addrspace(3) %s, i64 1024
  call void @llvm.nvvm.stmatrix.sync.aligned.m8n8.x1.b16.p3(ptr addrspace(3) %s4, i32 %m)
  ret i32 %m
}
