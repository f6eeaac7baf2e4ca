; RUN: %llc -march=nvptx64 -mcpu=sm_80 < %s | %assemble | FileCheck %s
; RUN: %llc -march=nvptx -mcpu=sm_80 -O0 < %s | %assemble > /dev/null

%pair = type { i8, double }

; CHECK:      .extern .func (.param .align 8 .b8 func_retval0[16]) takes(
; CHECK-NEXT:   .param .b32 takes_param_0,
; CHECK-NEXT:   .param .align 2 .b8 takes_param_1[2],
; CHECK-NEXT:   .param .align 16 .b8 takes_param_2[16],
; CHECK-NEXT:   .param .align 16 .b8 takes_param_3[16],
; CHECK-NEXT:   .param .align 8 .b8 takes_param_4[16]
declare %pair @takes(i8 signext, half, <3 x float>, i128, ptr byval(%pair))
; CHECK:      .extern .func stop() .noreturn;
declare void @stop() noreturn
declare i32 @variadic(i32, ...)

@param0 = addrspace(1) global i32 0

; CHECK-LABEL: .entry kernel(
; CHECK-NEXT:    .param .u8 kernel_param_0,
; CHECK-NEXT:    .param .u32 kernel_param_1,
; CHECK-NEXT:    .param .f32 kernel_param_2,
; CHECK-NEXT:    .param .u64 .ptr .global .align 16 kernel_param_3
; CHECK:       .maxntid 128, 2
; CHECK-NEXT:  .minnctapersm 4
define ptx_kernel void @kernel(i1 %a, i24 %b, float %c, ptr addrspace(1) align 16 %d)
    "nvvm.maxntid"="128,2" "nvvm.minctasm"="4" {
  ret void
}

; The scope's names must not hide the variable @param0.
; CHECK-LABEL: direct(
; CHECK-DAG:   st.param.u32 [_param0], -1;
; CHECK-DAG:   st.param.u64 [_param3+8], 0;
; CHECK:       call.uni (_retval0), takes, (_param0, _param1, _param2, _param3, _param4);
; CHECK:       ld.param.f64 %rd{{[0-9]+}}, [_retval0+8];
define double @direct(ptr %p) {
  %r = call %pair @takes(i8 signext -1, half 1.0, <3 x float> zeroinitializer, i128 7,
                         ptr byval(%pair) %p)
  %d = extractvalue %pair %r, 1
  ret double %d
}

; CHECK-LABEL: indirect(
; CHECK:       [[PROTOTYPE:\$L__[a-z]+]]: .callprototype (.param .b32 _) _ (.param .b64 _);
; CHECK-NEXT:  call (_retval0), %rd{{[0-9]+}}, (_param0), [[PROTOTYPE]];
define i16 @indirect(ptr %f) {
  %r = call i16 %f(i64 1)
  ret i16 %r
}

; CHECK-LABEL: passes_a_list(
; CHECK-DAG:   st.local.u32 [__local_depot{{[0-9]+}}], 2;
; CHECK-DAG:   st.local.u64 [__local_depot{{[0-9]+}}+8], 3;
; CHECK:       call.uni (_retval0), variadic, (_param0, _param1);
define void @passes_a_list() {
  call i32 (i32, ...) @variadic(i32 1, i32 2, i64 3)
  ret void
}

; CHECK-LABEL: never_returns(
; CHECK:       call.uni stop, ();
; CHECK-NEXT:  }
; CHECK-NEXT:  exit;
define void @never_returns() {
  call void @stop()
  unreachable
}

; A parameter has no address that could be selected in place of its value.
; CHECK-LABEL: chooses(
; CHECK-DAG:   ld.param.u32 [[A:%r[0-9]+]], [chooses_param_1];
; CHECK-DAG:   ld.param.u32 [[B:%r[0-9]+]], [chooses_param_2+4];
; CHECK:       selp.u32 %r{{[0-9]+}}, [[A]], [[B]],
define i32 @chooses(i1 %c, i32 %a, ptr byval([2 x i32]) %p) {
  %second = getelementptr i32, ptr %p, i32 1
  %b = load i32, ptr %second
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

; CHECK-LABEL: packed(
; CHECK-COUNT-4: ld.param.u8 {{.*}}, [packed_param_0+{{[1-4]}}];
define i32 @packed(<{ i8, i32 }> %s) {
  %r = extractvalue <{ i8, i32 }> %s, 1
  ret i32 %r
}
