; A load whose last lanes are unused still ends at the end of a byte.
; RUN: opt -mtriple=nvptx64-nvidia-cuda -O3 -S %s | FileCheck %s

; CHECK-LABEL: @bits(
; CHECK: load <8 x i1>
define <8 x i1> @bits(ptr %p) {
  %x = load <8 x i1>, ptr %p
  %s = shufflevector <8 x i1> %x, <8 x i1> poison,
      <8 x i32> <i32 0, i32 6, i32 3, i32 4, i32 1, i32 1, i32 1, i32 2>
  ret <8 x i1> %s
}

; CHECK-LABEL: @nibbles(
; CHECK: load <4 x i4>
define <4 x i4> @nibbles(ptr %p) {
  %x = load <4 x i4>, ptr %p
  %s = shufflevector <4 x i4> %x, <4 x i4> poison, <4 x i32> <i32 2, i32 0, i32 1, i32 2>
  ret <4 x i4> %s
}

; Near miss: whole bytes.
; CHECK-LABEL: @words(
; CHECK: load <2 x i32>
define <4 x i32> @words(ptr %p) {
  %x = load <4 x i32>, ptr %p
  %s = shufflevector <4 x i32> %x, <4 x i32> poison, <4 x i32> <i32 1, i32 0, i32 1, i32 0>
  ret <4 x i32> %s
}
