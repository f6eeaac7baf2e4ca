; No expansion leaves a write or an `atom` in the const or the param space.
;
; DEFINE: %{check} = %assemble | FileCheck %s --implicit-check-not=atom. \
; DEFINE:   --implicit-check-not=st.const --implicit-check-not=st.param
; RUN: %llc -mcpu=sm_90 -mattr=+ptx87 -O3 < %s | %{check}
; RUN: %llc -mcpu=sm_90 -mattr=+ptx87 -O0 < %s | %{check}

target triple = "nvptx64-nvidia-cuda"

@c = addrspace(4) global [2 x i128] [i128 5, i128 6], align 16

; CHECK-LABEL: .entry wide_const(
; CHECK:       ld.const
define ptx_kernel void @wide_const(ptr %out) {
  %v = load atomic i128, ptr addrspace(4) @c acquire, align 16
  store i128 %v, ptr %out
  ret void
}

; CHECK-LABEL: .entry wide_inferred(
define ptx_kernel void @wide_inferred(ptr %out, i32 %i) {
  %p = getelementptr i128, ptr addrspacecast (ptr addrspace(4) @c to ptr), i32 %i
  %v = load atomic i128, ptr %p monotonic, align 16
  store i128 %v, ptr %out
  ret void
}

; CHECK-LABEL: .entry wide_parameter(
; CHECK:       [wide_parameter_param_0]
define ptx_kernel void @wide_parameter(ptr byval(i128) align 16 %a, ptr %out) {
  %v = load atomic i128, ptr %a seq_cst, align 16
  store i128 %v, ptr %out
  ret void
}

; A write is undefined only if it runs.
; CHECK-LABEL: .entry masked(
; CHECK:       st.u32
define ptx_kernel void @masked(i2 %bits) {
  %mask = bitcast i2 %bits to <2 x i1>
  call void @llvm.masked.store(<2 x i32> <i32 1, i32 2>,
      ptr align 4 addrspacecast (ptr addrspace(4) @c to ptr), <2 x i1> %mask)
  ret void
}
