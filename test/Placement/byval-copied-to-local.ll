; A read-only by-value parameter, reached through a select of two of its fields and indexed at run time.
;
; RUN: %llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_90 -mattr=+ptx80 < %s | %assemble \
; RUN:   | FileCheck %s --implicit-check-not=.local
; RUN: %llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_60 < %s | %assemble \
; RUN:   | FileCheck %s --implicit-check-not=.local

; CHECK: ld.param.f32 [[V:%[a-z0-9]+]], [%r
; CHECK: st.global.f32 [{{.*}}], [[V]];
%taps = type { [32 x float], [32 x float] }
define ptx_kernel void @weight(ptr byval(%taps) align 4 %t, ptr addrspace(1) %out, i32 %odd, i64 %i) {
  %second = getelementptr inbounds i8, ptr %t, i64 128
  %c = icmp ne i32 %odd, 0
  %bank = select i1 %c, ptr %second, ptr %t
  %a = getelementptr inbounds float, ptr %bank, i64 %i
  %v = load float, ptr %a
  store float %v, ptr addrspace(1) %out
  ret void
}
