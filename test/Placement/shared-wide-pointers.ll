; Shared-memory addresses computed in 64-bit registers although 32 bits are enough.
;
; RUN: %llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_90 -mattr=+ptx80 < %s | %assemble \
; RUN:   | FileCheck %s --implicit-check-not='{{(add|shl|mul|mad)\..*(64|wide)}}'
; RUN: %llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_90 -mattr=+ptx80 -nvptx-short-ptr < %s | %assemble \
; RUN:   | FileCheck %s

; CHECK: st.shared.{{.}}32 [[[BASE:%r[0-9]+]]],
; CHECK: ld.shared.f32 {{.*}}, [[[BASE]]+132];
@tile = internal addrspace(3) global [1056 x float] undef, align 4
define ptx_kernel void @column(ptr addrspace(1) %out, i32 %row) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %r = mul nsw i32 %row, 33
  %i = add nsw i32 %r, %t
  %ie = sext i32 %i to i64
  %a = getelementptr inbounds float, ptr addrspace(3) @tile, i64 %ie
  store float 1.0, ptr addrspace(3) %a
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %j = add nsw i32 %i, 33
  %je = sext i32 %j to i64
  %b = getelementptr inbounds float, ptr addrspace(3) @tile, i64 %je
  %v = load float, ptr addrspace(3) %b
  store float %v, ptr addrspace(1) %out
  ret void
}
