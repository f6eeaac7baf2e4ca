; Under OpenCL, image and sampler parameters are opaque, and are only named.
; RUN: %llc < %s -mcpu=sm_70 | %assemble | FileCheck %s
; RUN: %llc < %s -mcpu=sm_70 -O0 | %assemble | FileCheck %s
; RUN: sed 's/global i32 26/global i32 7/' %s | not %llc -mcpu=sm_70 2>&1 | FileCheck %s --check-prefix=BAD

target triple = "nvptx64-nvidia-nvcl"

; BAD: error: variable 'smooth': a sampler's addressing mode is 0 to 4, not 7
; CHECK: .target sm_70, texmode_independent
; CHECK-DAG: .samplerref smooth = { addr_mode_0 = clamp_to_edge, addr_mode_1 = clamp_to_edge, addr_mode_2 = clamp_to_edge, filter_mode = linear };
; CHECK-DAG: .samplerref exact = { addr_mode_0 = mirror, addr_mode_1 = mirror, addr_mode_2 = mirror, filter_mode = nearest, force_unnormalized_coords = 1 };
@smooth = addrspace(1) global i32 26
@exact = addrspace(1) global i32 4

; CHECK-LABEL: .entry copy(
; CHECK-NEXT: .param .texref copy_param_0,
; CHECK-NEXT: .param .surfref copy_param_1,
; CHECK-NEXT: .param .samplerref copy_param_2,
; CHECK: tex.1d.v4.s32.s32 {{.*}}, [copy_param_0, copy_param_2, {
; CHECK: tex.1d.v4.s32.s32 {{.*}}, [copy_param_0, smooth, {
; CHECK: sust.b.1d.b32.trap [copy_param_1, {
define ptx_kernel void @copy(i64 %in, ptr addrspace(1) %out, i64 %sampler, i32 %x) {
  %surface = ptrtoint ptr addrspace(1) %out to i64
  %first = call { i32, i32, i32, i32 } @llvm.nvvm.tex.1d.v4s32.s32(i64 %in, i64 %sampler, i32 %x)
  %y = extractvalue { i32, i32, i32, i32 } %first, 0
  %black = icmp eq i32 %y, 0
  br i1 %black, label %done, label %again
again:
  %fixed = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @smooth)
  %second = call { i32, i32, i32, i32 } @llvm.nvvm.tex.1d.v4s32.s32(i64 %in, i64 %fixed, i32 %y)
  %z = extractvalue { i32, i32, i32, i32 } %second, 0
  call void @llvm.nvvm.sust.b.1d.i32.trap(i64 %surface, i32 %x, i32 %z)
  br label %done
done:
  ret void
}

!nvvm.annotations = !{!0, !1, !2}
!0 = !{ptr @copy, !"rdoimage", i32 0, !"wroimage", i32 1, !"sampler", i32 2}
!1 = !{ptr addrspace(1) @smooth, !"sampler", i32 1}
!2 = !{ptr addrspace(1) @exact, !"sampler", i32 1}
