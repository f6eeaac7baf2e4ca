; The bytes of a word.
;
; RUN: %llc -mcpu=sm_90 < %s | %assemble | FileCheck %s
; RUN: %same-as-stock %s
; RUN: %llc -mcpu=sm_90 -ptxfold-permute-bytes=false < %s | FileCheck %s --check-prefix=OFF
; OFF-NOT: {{30577|30578|bfe}}
; RUN: opt -mcpu=sm_90 -passes='print<cost-model>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=COST

target triple = "nvptx64-nvidia-cuda"

; The selectors are 0x7771 and 0x7772.
; CHECK-LABEL: middle_bytes(
; CHECK-DAG: prmt.b32 {{.*}}, 0, 30577;
; CHECK-DAG: prmt.b32 {{.*}}, 0, 30578;
define i32 @middle_bytes(i32 %a) {
  %s1 = lshr i32 %a, 8
  %b1 = and i32 %s1, 255
  %s2 = lshr i32 %a, 16
  %b2 = and i32 %s2, 255
  %r = sub i32 %b1, %b2
  ret i32 %r
}

; CHECK-LABEL: as_floats(
; CHECK-DAG: prmt.b32 {{.*}}, 0, 30577;
; CHECK-DAG: prmt.b32 {{.*}}, 0, 30578;
define float @as_floats(i32 %a) {
  %half = trunc i32 %a to i16
  %b1 = lshr i16 %half, 8
  %s2 = lshr i32 %a, 16
  %b2 = trunc i32 %s2 to i8
  %x = uitofp i16 %b1 to float
  %y = uitofp i8 %b2 to float
  %r = fsub float %x, %y
  ret float %r
}

; CHECK-LABEL: signed_bytes(
; CHECK-DAG: bfe.s32 {{.*}}, 8, 8;
; CHECK-DAG: bfe.s32 {{.*}}, 16, 8;
; CHECK-DAG: bfe.s32 {{.*}}, 24, 8;
define float @signed_bytes(i32 %a) {
  %bytes = bitcast i32 %a to <4 x i8>
  %b1 = extractelement <4 x i8> %bytes, i32 1
  %b2 = extractelement <4 x i8> %bytes, i32 2
  %b3 = extractelement <4 x i8> %bytes, i32 3
  %x = sitofp i8 %b1 to float
  %y = sitofp i8 %b2 to float
  %z = sitofp i8 %b3 to float
  %w = fsub float %x, %y
  %r = fmul float %w, %z
  ret float %r
}

; CHECK-LABEL: quantize(
; CHECK-DAG: cvt.rzi.s32.f32
; CHECK-DAG: cvt.rzi.u32.f32
define i32 @quantize(i32 %a) {
  %low = trunc i32 %a to i8
  %x = sitofp i8 %low to float
  %y = uitofp i8 %low to float
  %half.x = fmul float %x, 0.5
  %half.y = fmul float %y, 0.75
  %b0 = fptosi float %half.x to i8
  %b1 = fptoui float %half.y to i8
  %v0 = insertelement <4 x i8> zeroinitializer, i8 %b0, i32 0
  %v1 = insertelement <4 x i8> %v0, i8 %b1, i32 1
  %r = bitcast <4 x i8> %v1 to i32
  ret i32 %r
}

; CHECK-LABEL: not_a_byte(
; CHECK-NOT: prmt
; CHECK: ret;
define i32 @not_a_byte(i32 %a) {
  %s1 = lshr i32 %a, 8
  %b1 = and i32 %s1, 511
  %s2 = lshr i32 %a, 12
  %b2 = and i32 %s2, 255
  %r = sub i32 %b1, %b2
  ret i32 %r
}

; CHECK-LABEL: in_order(
; CHECK-NOT: prmt
; CHECK: st.global.{{.}}32
define void @in_order(ptr addrspace(1) %p, i32 %a) {
  %s1 = lshr i32 %a, 8
  %s2 = lshr i32 %a, 16
  %s3 = lshr i32 %a, 24
  %v0 = insertelement <4 x i32> poison, i32 %a, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %s1, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %s2, i32 2
  %v3 = insertelement <4 x i32> %v2, i32 %s3, i32 3
  %bytes = trunc <4 x i32> %v3 to <4 x i8>
  ; COST: cost of 1 {{.*}}store <4 x i8> %bytes, {{.*}} align 4
  store <4 x i8> %bytes, ptr addrspace(1) %p, align 4
  ret void
}

; CHECK-LABEL: two_words(
; CHECK: prmt
define void @two_words(ptr addrspace(1) %p, i32 %a, i32 %b) {
  %s1 = lshr i32 %a, 8
  %s2 = lshr i32 %b, 16
  %s3 = lshr i32 %a, 24
  %v0 = insertelement <4 x i32> poison, i32 %a, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %s1, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %s2, i32 2
  %v3 = insertelement <4 x i32> %v2, i32 %s3, i32 3
  %bytes = trunc <4 x i32> %v3 to <4 x i8>
  store <4 x i8> %bytes, ptr addrspace(1) %p, align 4
  ret void
}

; This costs more than its four scalar stores, so SLP does not make it.
define void @misaligned(ptr addrspace(1) %p, i32 %a) {
  %bytes = bitcast i32 %a to <4 x i8>
  ; COST: cost of 8 {{.*}}store <4 x i8> %bytes, {{.*}} align 1
  store <4 x i8> %bytes, ptr addrspace(1) %p, align 1
  ret void
}
