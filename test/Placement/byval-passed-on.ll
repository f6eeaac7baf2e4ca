; A kernel reads its parameter by name to pass it on by value.
;
; RUN: %llc -mcpu=sm_90 < %s | FileCheck %s
; RUN: %llc -mcpu=sm_90 -O0 < %s | FileCheck %s
; RUN: %llc -mcpu=sm_90 -ptxfold-pass-on-by-name=false < %s | FileCheck %s --check-prefix=OFF
; OFF: cvta.param
; OFF: .entry indexed(

target triple = "nvptx64-nvidia-cuda"

declare void @take(ptr byval([2 x i32]) align 4)

; CHECK-LABEL: .entry field(
; CHECK-DAG: ld.param.u32 [[LOW:%r[0-9]+]], [field_param_0+8];
; CHECK-DAG: ld.param.u32 [[HIGH:%r[0-9]+]], [field_param_0+12];
; CHECK-DAG: st.param.u32 [param0], [[LOW]];
; CHECK-DAG: st.param.u32 [param0+4], [[HIGH]];
define ptx_kernel void @field(ptr byval([2 x [2 x i32]]) align 4 %pairs) {
  %second = getelementptr inbounds i8, ptr %pairs, i64 8
  call void @take(ptr byval([2 x i32]) align 4 %second)
  ret void
}

; CHECK-LABEL: .entry indexed(
; CHECK: cvta.param
; CHECK: ld.u32
define ptx_kernel void @indexed(ptr byval([2 x [2 x i32]]) align 4 %pairs, i64 %i) {
  %pair = getelementptr inbounds [2 x i32], ptr %pairs, i64 %i
  call void @take(ptr byval([2 x i32]) align 4 %pair)
  ret void
}
