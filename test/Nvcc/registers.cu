// A kernel gets no more registers than allow the block sizes that nvcc's
// allows.
//
// RUN: %strict -arch=sm_80 -cubin -Xptxas -v %s -o %t 2>&1 | FileCheck %s
// CHECK: Used 64 registers

// Only clang's side needs many registers.
#if __has_builtin(__nvvm_read_ptx_sreg_tid_x)
constexpr int Count = 100;
#else
constexpr int Count = 1;
#endif

__global__ void reverse(volatile float *P) {
  float Values[Count];
#pragma unroll
  for (int I = 0; I < Count; ++I)
    Values[I] = P[I];
#pragma unroll
  for (int I = 0; I < Count; ++I)
    P[I] = Values[Count - 1 - I];
}
