// How many copies of a loop LLVM's unroller makes with PTXFold's costs. Each
// count includes the loads of the remainder.
//
// REQUIRES: cuda
// DEFINE: %{compile} = clang++ %cuda-flags -O3 --cuda-gpu-arch=sm_90 --cuda-device-only -S -emit-llvm %s -o -
// RUN: %{compile} | FileCheck %s --implicit-check-not='load float'
// RUN: %{compile} -mllvm -ptxfold-unroll-streams=false \
// RUN:   | FileCheck %s --check-prefix=USUAL --implicit-check-not='load float'
// RUN: %{compile} -mllvm -ptxfold-stock \
// RUN:   | FileCheck %s --check-prefix=USUAL --implicit-check-not='load float'

#define KERNEL extern "C" __global__ void

// This is too large for LLVM's usual limit to allow a second copy.
__device__ static float work(float X) {
  float Result = X;
#pragma unroll
  for (int I = 0; I != 10; ++I)
    Result = Result * X + I;
  return Result * Result * Result * Result * X * X * X * X * X * X * X * X * X *
         X * X * X * X;
}

// CHECK-LABEL: @stream(
// CHECK-COUNT-5: load float
// USUAL-LABEL: @stream(
// USUAL: load float
KERNEL stream(const float *In, float *Out, int N) {
  float Sum = 0;
  for (int I = 0; I < N; ++I)
    Sum += work(In[I]);
  *Out = Sum;
}

// CHECK-LABEL: @gather(
// CHECK: load float
// USUAL-LABEL: @gather(
// USUAL: load float
KERNEL gather(const float *In, const int *Where, float *Out, int N) {
  float Sum = 0;
  for (int I = 0; I < N; ++I)
    Sum += work(In[Where[I]]);
  *Out = Sum;
}

// CHECK-LABEL: @may_overlap(
// CHECK: load float
// USUAL-LABEL: @may_overlap(
// USUAL: load float
KERNEL may_overlap(const float *In, float *Out, int N) {
  for (int I = 0; I < N; ++I)
    Out[I] = work(In[I]);
}

// CHECK-LABEL: @restricted(
// CHECK-COUNT-5: load float
// USUAL-LABEL: @restricted(
// USUAL: load float
KERNEL restricted(const float *__restrict__ In, float *Out, int N) {
  for (int I = 0; I < N; ++I)
    Out[I] = work(In[I]);
}
