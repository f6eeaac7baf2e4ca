; Arithmetic moves back to its inputs if more warps then fit.
;
; RUN: opt -passes=ptxfold-sunk-code -S %s | FileCheck %s
; RUN: opt -passes=ptxfold-sunk-code -ptxfold-hoist-sunk-code=false -S %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; OFF: more:
; OFF: last:
; OFF-NEXT: %s1 = fadd <4 x float>

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define {{.*}} @crowded(
; CHECK: %s5 =
; CHECK: more:
; CHECK: %sum =
; CHECK: last:
define ptx_kernel void @crowded(ptr %p, i1 %c) {
  %v0 = load volatile <4 x float>, ptr %p
  %v1 = load volatile <4 x float>, ptr %p
  %v2 = load volatile <4 x float>, ptr %p
  %v3 = load volatile <4 x float>, ptr %p
  %v4 = load volatile <4 x float>, ptr %p
  %v5 = load volatile <4 x float>, ptr %p
  br label %more
more:
  %v6 = load volatile <4 x float>, ptr %p
  %v7 = load volatile <4 x float>, ptr %p
  %v8 = load volatile <4 x float>, ptr %p
  %v9 = load volatile <4 x float>, ptr %p
  %v10 = load volatile <4 x float>, ptr %p
  %v11 = load volatile <4 x float>, ptr %p
  br label %last
last:
  %s1 = fadd <4 x float> %v0, %v1
  %s2 = fadd <4 x float> %s1, %v2
  %s3 = fadd <4 x float> %s2, %v3
  %s4 = fadd <4 x float> %s3, %v4
  %s5 = fadd <4 x float> %s4, %v5
  %s7 = fadd <4 x float> %v6, %v7
  %s8 = fadd <4 x float> %s7, %v8
  %s9 = fadd <4 x float> %s8, %v9
  %s10 = fadd <4 x float> %s9, %v10
  %s11 = fadd <4 x float> %s10, %v11
  %sum = fadd <4 x float> %s5, %s11
  store <4 x float> %sum, ptr %p
  br label %exit
exit:
  ret void
}

; There are registers to spare.
; CHECK-LABEL: define {{.*}} @roomy(
; CHECK: last:
; CHECK-NEXT: %s1 =
define ptx_kernel void @roomy(ptr %p, i1 %c) {
  %v0 = load volatile float, ptr %p
  %v1 = load volatile float, ptr %p
  %v2 = load volatile float, ptr %p
  %v3 = load volatile float, ptr %p
  %v4 = load volatile float, ptr %p
  %v5 = load volatile float, ptr %p
  br label %more
more:
  %v6 = load volatile float, ptr %p
  %v7 = load volatile float, ptr %p
  %v8 = load volatile float, ptr %p
  %v9 = load volatile float, ptr %p
  %v10 = load volatile float, ptr %p
  %v11 = load volatile float, ptr %p
  br label %last
last:
  %s1 = fadd float %v0, %v1
  %s2 = fadd float %s1, %v2
  %s3 = fadd float %s2, %v3
  %s4 = fadd float %s3, %v4
  %s5 = fadd float %s4, %v5
  %s7 = fadd float %v6, %v7
  %s8 = fadd float %s7, %v8
  %s9 = fadd float %s8, %v9
  %s10 = fadd float %s9, %v10
  %s11 = fadd float %s10, %v11
  %sum = fadd float %s5, %s11
  store float %sum, ptr %p
  br label %exit
exit:
  ret void
}

; The arithmetic would run more often.
; CHECK-LABEL: define {{.*}} @conditional(
; CHECK: last:
; CHECK-NEXT: %s1 =
define ptx_kernel void @conditional(ptr %p, i1 %c) {
  %v0 = load volatile <4 x float>, ptr %p
  %v1 = load volatile <4 x float>, ptr %p
  %v2 = load volatile <4 x float>, ptr %p
  %v3 = load volatile <4 x float>, ptr %p
  %v4 = load volatile <4 x float>, ptr %p
  %v5 = load volatile <4 x float>, ptr %p
  br label %more
more:
  %v6 = load volatile <4 x float>, ptr %p
  %v7 = load volatile <4 x float>, ptr %p
  %v8 = load volatile <4 x float>, ptr %p
  %v9 = load volatile <4 x float>, ptr %p
  %v10 = load volatile <4 x float>, ptr %p
  %v11 = load volatile <4 x float>, ptr %p
  br i1 %c, label %last, label %exit
last:
  %s1 = fadd <4 x float> %v0, %v1
  %s2 = fadd <4 x float> %s1, %v2
  %s3 = fadd <4 x float> %s2, %v3
  %s4 = fadd <4 x float> %s3, %v4
  %s5 = fadd <4 x float> %s4, %v5
  %s7 = fadd <4 x float> %v6, %v7
  %s8 = fadd <4 x float> %s7, %v8
  %s9 = fadd <4 x float> %s8, %v9
  %s10 = fadd <4 x float> %s9, %v10
  %s11 = fadd <4 x float> %s10, %v11
  %sum = fadd <4 x float> %s5, %s11
  store <4 x float> %sum, ptr %p
  br label %exit
exit:
  ret void
}
