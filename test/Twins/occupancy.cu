// A twin with loops is dropped if its registers leave fewer warps resident. The
// larger kernel has 32, and its twin would need more.
//
// REQUIRES: cuda
// RUN: ptxfold-nvcc --ptxfold-strict --ptxfold-verbose -arch=sm_90 -c %s \
// RUN:   -o %t.o 2>&1 | FileCheck %s
// CHECK-DAG: the twin of '_Z3mixILi16EEvPji' merges 4 blocks with loops
// CHECK-DAG: no twin for '_Z3mixILi26EEvPji': fewer warps would be resident

template <int N> __global__ void mix(unsigned *Out, int Trips) {
  unsigned Values[N];
  int At = blockIdx.x * blockDim.x + threadIdx.x;
  for (int I = 0; I < N; ++I)
    Values[I] = At + I;
#pragma unroll 1
  for (int Trip = 0; Trip < Trips; ++Trip)
    for (int I = 0; I < N; ++I)
      Values[I] *= Values[(I + 1) % N];
  unsigned All = 0;
  for (int I = 0; I < N; ++I)
    All ^= Values[I];
  Out[At] = All;
}

template __global__ void mix<16>(unsigned *, int);
template __global__ void mix<26>(unsigned *, int);
