// Each plan can be printed.
//
// REQUIRES: cuda
// RUN: clang++ %cuda-flags -O3 --cuda-gpu-arch=sm_90 --cuda-device-only -S %s -o %t.ptx \
// RUN:   -mllvm -ptxfold-print-loops 2> %t.plans
// RUN: FileCheck %s < %t.plans
// RUN: not grep 'with_pragma.*=> halved' %t.plans

#define KERNEL extern "C" __global__ void

// CHECK-DAG: grid_stride, loop {{.*}}, after the unroller: size {{[0-9]+}}, 4 bytes loaded early => guarded, 4 copies, not unrolled by ptxas
KERNEL grid_stride(const float *In, float *Out, int N, int Step) {
  float Sum = 0;
  for (int I = threadIdx.x; I < N; I += Step)
    Sum += In[I];
  *Out = Sum;
}

// CHECK-DAG: strided, {{.*}} => counted, 4 copies, not unrolled by ptxas
KERNEL strided(float *Out, int N) {
  for (int I = threadIdx.x; I < N; I += 32)
    Out[I] = 0;
}

// CHECK-DAG: rows, {{.*}} before the unroller: {{.*}} => as written, remainder copied
// CHECK-DAG: rows, {{.*}} after the unroller: {{.*}} => halved, 4 copies
KERNEL rows(const float *In, float *Out, int Rows, int N) {
  float Sum = 0;
  for (int Row = 0; Row < Rows; ++Row)
    for (int I = 0; I < N; ++I)
      Sum += In[Row * 64 + I];
  *Out = Sum;
}

// This inner loop only has the shape of a remainder.
// CHECK-DAG: with_pragma, {{.*}} after the unroller: {{.*}} => as written
KERNEL with_pragma(const float *In, float *Out, int Rows, int N) {
  float Sum = 0;
  for (int Row = 0; Row < Rows; ++Row)
#pragma nounroll
    for (int I = 0; I < (N & 7); ++I)
      Sum += In[Row * 64 + I];
  *Out = Sum;
}

// CHECK-DAG: in_place, {{.*}} for overlap: {{.*}} => versioned, {{.*}}1 overlap tests, 1 wide streams
KERNEL in_place(const float *In, float *Out, int N) {
  for (int I = 0; I < N; ++I)
    *Out += In[I];
}

// CHECK-DAG: array, {{.*}} for arrays: {{.*}} => in full, 100 copies
KERNEL array(float *Data, int N) {
  float Sum[100] = {};
  for (int Row = 0; Row < N; ++Row)
    for (int I = 0; I < 100; ++I)
      Data[I] = Sum[I] += Data[Row * 100 + I];
}
