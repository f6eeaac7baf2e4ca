; A packed sum with a constant is read whole. machine-code.test runs the SASS.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 -mattr=+ptx80 < %s | FileCheck %s

; CHECK-LABEL: one_half_read(
; CHECK: add.u16x2 [[S:%r[0-9]+]]
; CHECK-NEXT: prmt.b32 {{.*}}, [[S]], 0, 12816
define i16 @one_half_read(<2 x i16> %a, <2 x i16> %b) {
  %sum = add <2 x i16> %a, <i16 3, i16 5>
  %most = call <2 x i16> @llvm.umax.v2i16(<2 x i16> %sum, <2 x i16> %b)
  %r = extractelement <2 x i16> %most, i32 1
  ret i16 %r
}

define i16 @read_in_another_block(<2 x i16> %a, i16 %b) {
  %sum = add <2 x i16> %a, <i16 3, i16 5>
  %odd = trunc i16 %b to i1
  br i1 %odd, label %then, label %else
then:
  %low = extractelement <2 x i16> %sum, i32 0
  ret i16 %low
else:
  ret i16 %b
}

; Near miss.
; CHECK-LABEL: no_constant(
; CHECK: add.u16x2
; CHECK-NOT: prmt
define <2 x i16> @no_constant(<2 x i16> %a, <2 x i16> %b) {
  %sum = add <2 x i16> %a, %b
  ret <2 x i16> %sum
}
