; An array that stays in local memory is aligned for 16-byte accesses.
;
; RUN: %llc -mcpu=sm_90 < %s | %assemble | FileCheck %s
; RUN: %llc -mcpu=sm_90 -ptxfold-align-local-arrays=false < %s | FileCheck %s --check-prefix=OFF
; OFF-NOT: {{local.v4.[a-z]32|local.v2.[a-z]64}}

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: .func {{.*}} cleared(
; CHECK: st.local.v{{4.[a-z]32|2.[a-z]64}}
; CHECK-NOT: st.local
; CHECK: ld.local.{{.}}8
define i8 @cleared(i32 %i, i8 %fill) {
  %counts = alloca [16 x i8], align 1
  call void @llvm.memset.p0.i64(ptr %counts, i8 %fill, i64 16, i1 false)
  %at = getelementptr i8, ptr %counts, i32 %i
  %count = load i8, ptr %at
  ret i8 %count
}

; Each row starts at a multiple of 16 bytes.
; CHECK-LABEL: .func {{.*}} even_rows(
; CHECK: ld.local.v2.{{.}}64
define double @even_rows(i64 %row, i64 %i, double %x) {
  %matrix = alloca [4 x [2 x double]], align 8
  %at = getelementptr double, ptr %matrix, i64 %i
  store double %x, ptr %at
  %first = getelementptr [2 x double], ptr %matrix, i64 %row
  %second = getelementptr i8, ptr %first, i64 8
  %a = load double, ptr %first
  %b = load double, ptr %second
  %sum = fadd double %a, %b
  ret double %sum
}

; CHECK-LABEL: .func {{.*}} odd_rows(
; CHECK-COUNT-2: ld.local.{{.}}64
define double @odd_rows(i64 %row, i64 %i, double %x) {
  %matrix = alloca [4 x [3 x double]], align 8
  %at = getelementptr double, ptr %matrix, i64 %i
  store double %x, ptr %at
  %first = getelementptr [3 x double], ptr %matrix, i64 %row
  %second = getelementptr i8, ptr %first, i64 8
  %a = load double, ptr %first
  %b = load double, ptr %second
  %sum = fadd double %a, %b
  ret double %sum
}
