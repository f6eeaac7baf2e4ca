; An extended load is not read by halves. machine-code.test runs the SASS.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 -mattr=+ptx80 < %s | FileCheck %s

; CHECK-LABEL: high_half(
; CHECK: prmt.b32 [[O:%r[0-9]+]], {{.*}}, 0, 12816
; CHECK-NEXT: mov.b32 {{.*}}, [[O]];
define i16 @high_half(i8 %a) {
  %word = sext i8 %a to i32
  %halves = bitcast i32 %word to <2 x i16>
  %r = extractelement <2 x i16> %halves, i32 1
  ret i16 %r
}

; CHECK-LABEL: high_lane(
; CHECK: prmt.b32
; CHECK: max.s16x2
define i16 @high_lane(i16 %a, <2 x i16> %b) {
  %word = zext i16 %a to i32
  %halves = bitcast i32 %word to <2 x i16>
  %most = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %halves, <2 x i16> %b)
  %r = extractelement <2 x i16> %most, i32 1
  ret i16 %r
}

; Near miss.
; CHECK-LABEL: whole_word(
; CHECK-NOT: prmt
; CHECK: ret;
define i16 @whole_word(<2 x i16> %a, <2 x i16> %b) {
  %most = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %a, <2 x i16> %b)
  %r = extractelement <2 x i16> %most, i32 1
  ret i16 %r
}
