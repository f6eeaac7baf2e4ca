; RUN: %llc -march=nvptx64 -mcpu=sm_120 %s -o %t.ptx && %assemble < %t.ptx > /dev/null
; RUN: python3 %S/Inputs/run-words.py split 3 %t.ptx f32:24 | FileCheck %s

; 24 is 0.75 * 2^5, and 0.125 is 0.5 * 2^-2. The fractions are 0x3a00 and 0x3800.
; CHECK:      5
; CHECK-NEXT: -2
; CHECK-NEXT: 939538944
define ptx_kernel void @split(ptr %out, float %x) {
  %narrow = fptrunc float %x to half
  %pair = insertelement <2 x half> splat (half 0.125), half %narrow, i32 0
  %parts = call { <2 x half>, <2 x i32> } @llvm.frexp(<2 x half> %pair)
  %fractions = extractvalue { <2 x half>, <2 x i32> } %parts, 0
  %exponents = extractvalue { <2 x half>, <2 x i32> } %parts, 1
  store <2 x i32> %exponents, ptr %out
  %p = getelementptr i32, ptr %out, i32 2
  store <2 x half> %fractions, ptr %p
  ret void
}
