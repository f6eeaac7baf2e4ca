; fneg, fabs and copysign change only the sign bit, even of a NaN. PTX's neg and
; abs may return any NaN.
;
; RUN: %llc -mcpu=sm_80 < %s | %replay %s %t

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @signs(ptr addrspace(1) %out, float %x, double %y, half %h, half %s) {
  %neg = fneg float %x
  store float %neg, ptr addrspace(1) %out
  %abs = call float @llvm.fabs.f32(float %x)
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 4
  store float %abs, ptr addrspace(1) %out4
  %wide = fneg double %y
  %out8 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store double %wide, ptr addrspace(1) %out8
  %minus = call float @llvm.copysign.f32(float %x, float -1.0)
  %out16 = getelementptr i8, ptr addrspace(1) %out, i64 16
  store float %minus, ptr addrspace(1) %out16
  %half = call half @llvm.copysign.f16(half %h, half %s)
  %out20 = getelementptr i8, ptr addrspace(1) %out, i64 20
  store half %half, ptr addrspace(1) %out20
  ret void
}
