; The stack temporaries of vector operations are aligned for their accesses.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 < %s | %assemble > %t.ptx
; RUN: %llc -march=nvptx64 -mcpu=sm_90 -O0 < %s | %assemble > %t.O0.ptx
; RUN: python3 %S/Inputs/run-words.py k 2 %t.ptx u8:5 \
; RUN:   | FileCheck %s --match-full-lines
; RUN: python3 %S/Inputs/run-words.py k 2 %t.O0.ptx u8:5 \
; RUN:   | FileCheck %s --match-full-lines
; CHECK: 1
; CHECK-NEXT: 3

@in = addrspace(1) global <4 x i32> <i32 1, i32 2, i32 3, i32 4>
define ptx_kernel void @k(ptr %out, i8 %bits) {
  %slot = alloca i32
  store volatile i32 0, ptr %slot
  %v = load <4 x i32>, ptr addrspace(1) @in
  %b = trunc i8 %bits to i4
  %mask = bitcast i4 %b to <4 x i1>
  %r = call <4 x i32> @llvm.experimental.vector.compress(<4 x i32> %v, <4 x i1> %mask, <4 x i32> %v)
  %two = shufflevector <4 x i32> %r, <4 x i32> poison, <2 x i32> <i32 0, i32 1>
  store <2 x i32> %two, ptr %out
  ret void
}
