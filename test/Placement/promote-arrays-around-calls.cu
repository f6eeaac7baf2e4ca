// An array stays in registers across the calls in sin and cos, and their tables
// of coefficients do not stay with it.
//
// REQUIRES: cuda
// RUN: clang++ %cuda-flags -O3 --cuda-gpu-arch=sm_90 --cuda-device-only -S %s -o %t.ptx
// RUN: ptxas -arch=sm_90 -v %t.ptx -o %t.cubin 2>&1 | FileCheck %s
// CHECK: Function properties for rotate
// CHECK-NEXT: {{^ *(0|48)}} bytes stack frame, 0 bytes spill stores
// CHECK-NEXT: Used {{[1-7][0-9]|80}} registers

extern "C" __global__ void rotate(double2 *Data) {
  const int Order[8] = {3, 6, 1, 4, 7, 2, 5, 8};
  double2 V[8];
  int T = threadIdx.x;
  for (int I = 0; I < 8; I++)
    V[I] = Data[T + 64 * I];
  for (int Pass = 0; Pass < 2; Pass++) {
    for (int I = 0; I < 8; I++) {
      double Angle = 0.01 * Order[I] * (T >> Pass);
      double C = cos(Angle), S = sin(Angle);
      V[I] = {V[I].x * C - V[I].y * S, V[I].x * S + V[I].y * C};
    }
    __syncthreads();
  }
  for (int I = 0; I < 8; I++)
    Data[T + 64 * I] = V[7 - I];
}
