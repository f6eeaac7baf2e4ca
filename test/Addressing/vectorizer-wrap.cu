// Head + 1 does not wrap, but Head + 2 does, so the two loads are not
// neighbours.
// REQUIRES: cuda
// RUN: clang++ %cuda-flags --cuda-device-only --cuda-gpu-arch=sm_90 -O3 -S %s -o %t.ptx
// RUN: python3 %S/../CodeGen/Inputs/run-words.py k 2 %t.ptx u8:254 | FileCheck %s
// CHECK: {{^}}1{{$}}
// CHECK-NEXT: 256
extern "C" __global__ void k(unsigned *Out, unsigned char Head) {
  static __device__ uint2 Storage[256];
  unsigned *Words = &Storage[0].x;
  for (int I = 0; I < 512; ++I)
    ((volatile unsigned *)Words)[I] = I;
  const unsigned *Ring = Words + 1;
  if (Head == 255)
    return;
  unsigned char Second = Head + 2, First = Head + 1;
  unsigned B = Ring[Second];
  unsigned A = ((const uint2 *)&Ring[First])->x;
  Out[0] = B;
  Out[1] = A;
}
