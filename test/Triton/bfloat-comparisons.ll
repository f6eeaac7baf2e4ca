; Before sm_90, bfloats are compared as floats. The high one needs only a mask.
;
; RUN: %llc -mcpu=sm_80 -mattr=+ptx80 < %s | %assemble | FileCheck %s
; RUN: %same-as-stock %s -mcpu=sm_80

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: both(
; CHECK-DAG: and.b32 {{.*}}, -65536;
; CHECK-DAG: shl.b32 {{.*}}, 16;
; CHECK: ret;
define i32 @both(i32 %halves) {
  %pair = bitcast i32 %halves to <2 x bfloat>
  %above = fcmp ogt <2 x bfloat> %pair, <bfloat 1.0, bfloat -2.0>
  %flags = zext <2 x i1> %above to <2 x i16>
  %word = bitcast <2 x i16> %flags to i32
  ret i32 %word
}

; CHECK-LABEL: low(
; CHECK-NOT: -65536
; CHECK: ret;
define i32 @low(i32 %halves) {
  %pair = bitcast i32 %halves to <2 x bfloat>
  %low = extractelement <2 x bfloat> %pair, i32 0
  %above = fcmp ogt bfloat %low, 1.0
  %word = zext i1 %above to i32
  ret i32 %word
}

; The mask must not take the poison of the other lane.
; CHECK-LABEL: beside_poison(
; CHECK: setp
define i32 @beside_poison(i32 %halves) {
  %pair = bitcast i32 %halves to <2 x bfloat>
  %moved = shufflevector <2 x bfloat> %pair, <2 x bfloat> poison, <2 x i32> <i32 poison, i32 0>
  %twice = fadd <2 x bfloat> %moved, %moved
  %high = extractelement <2 x bfloat> %twice, i32 1
  %above = fcmp ogt bfloat %high, 1.0
  %word = zext i1 %above to i32
  ret i32 %word
}
