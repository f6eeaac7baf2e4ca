; Where the bits of a NaN can be seen, a sign operation changes only the sign bit.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 < %s | FileCheck %s
; RUN: %llc -march=nvptx64 -mcpu=sm_90 < %s -O0 | FileCheck %s --check-prefix=O0

; CHECK-LABEL: .entry k(
; CHECK-NOT: {{(neg|abs)\.}}
; CHECK: xor.b32 {{.*}}, -2147483648;
; CHECK-NOT: {{(neg|abs)\.}}
; CHECK: and.b32 {{.*}}, 2147483647;
; CHECK-NOT: {{(neg|abs)\.}}
; CHECK: ret;
; O0-NOT: {{(neg|abs)\.}}
; O0: ret;
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %out, float %x, double %y, half %h, half %s) {
  %neg = fneg float %x
  store volatile float %neg, ptr addrspace(1) %out
  %abs = call float @llvm.fabs.f32(float %x)
  store volatile float %abs, ptr addrspace(1) %out
  %minus = call float @llvm.copysign.f32(float %x, float -1.0)
  store volatile float %minus, ptr addrspace(1) %out
  %wide = fneg double %y
  store volatile double %wide, ptr addrspace(1) %out
  %half = call half @llvm.copysign.f16(half %h, half %s)
  store volatile half %half, ptr addrspace(1) %out
  ret void
}

; Arithmetic keeps its free modifier, in another block too.
; CHECK-LABEL: both_kinds_of_user(
; CHECK-DAG: and.b32 [[BITS:%r[0-9]+]]
; CHECK-DAG: abs.f32 [[FREE:%r[0-9]+]]
; CHECK: st.f32 {{.*}}, [[BITS]];
; CHECK: ex2.approx.f32 {{.*}}, [[FREE]];
define float @both_kinds_of_user(ptr %p, float %x, i1 %c) {
  %a = call float @llvm.fabs.f32(float %x)
  store float %a, ptr %p
  br i1 %c, label %then, label %else
then:
  %e = call float @llvm.nvvm.ex2.approx.f32(float %a)
  ret float %e
else:
  ret float 0.0
}

; CHECK-LABEL: through_a_select(
; CHECK: xor.b32 {{.*}}, -2147450880;
define <2 x half> @through_a_select(<2 x half> %x, <2 x half> %y, i1 %c) {
  %n = fneg <2 x half> %x
  %r = select i1 %c, <2 x half> %n, <2 x half> %y
  ret <2 x half> %r
}

; CHECK-LABEL: high_word(
; CHECK: xor.b64
define i32 @high_word(double %x) {
  %n = fneg double %x
  %r = call i32 @llvm.nvvm.d2i.hi(double %n)
  ret i32 %r
}

; CHECK-LABEL: never_nan(
; CHECK: neg.f32
define float @never_nan(float %x) {
  %n = fneg nnan float %x
  ret float %n
}

; In another format, the bits of a NaN are those of a number.
; CHECK-LABEL: halves_as_float(
; CHECK: xor.b32 {{.*}}, -2147450880;
define float @halves_as_float(<2 x half> %x, float %y) {
  %n = fneg <2 x half> %x
  %bits = bitcast <2 x half> %n to float
  %r = fadd float %bits, %y
  ret float %r
}

; CHECK-LABEL: half_as_bfloat(
; CHECK: xor.b16
define bfloat @half_as_bfloat(half %x, bfloat %y) {
  %n = fneg half %x
  %bits = bitcast half %n to bfloat
  %r = fadd bfloat %bits, %y
  ret bfloat %r
}

; CHECK-LABEL: halves_to_intrinsic(
; CHECK: xor.b32 {{.*}}, -2147450880;
define float @halves_to_intrinsic(<2 x half> %x) {
  %n = fneg <2 x half> %x
  %bits = bitcast <2 x half> %n to float
  %r = call float @llvm.nvvm.ex2.approx.f32(float %bits)
  ret float %r
}
