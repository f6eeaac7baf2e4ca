// What PTXFold adds to the middle end, each with a near miss.
//
// REQUIRES: cuda
// DEFINE: %{compile} = clang++ %cuda-flags -O3 --cuda-gpu-arch=sm_90 --cuda-device-only -S %s -o -
// RUN: %{compile} | FileCheck %s
// RUN: %{compile} -mllvm -ptxfold-widen-indices=false \
// RUN:   -mllvm -ptxfold-deepen-loops=false \
// RUN:   -mllvm -ptxfold-share-math=false -mllvm -ptxfold-inline-budget=0 \
// RUN:   | FileCheck %s --check-prefix=OFF
// RUN: %{compile} -mllvm -ptxfold-inline-into-kernels=false \
// RUN:   | FileCheck %s --check-prefix=BORROWERS

#define KERNEL extern "C" __global__ void

// CHECK-LABEL: .entry bits(
// CHECK-NOT: bra
// CHECK: popc.b64
KERNEL bits(unsigned long long Word, int *Out) {
  int N = 0;
  for (; Word; Word &= Word - 1)
    ++N;
  *Out = N;
}

// CHECK-LABEL: .entry signed_index(
// CHECK: ld.global.f32 {{.*}}+384]
// OFF-LABEL: .entry signed_index(
// OFF-NOT: +384]
KERNEL signed_index(const float *In, float *Out, int A, int B, int C) {
  float Sum = 0;
  for (int I = 0; I < 4; ++I)
    Sum += In[A + B + I * 32 + C];
  *Out = Sum;
}

// CHECK-LABEL: .entry unsigned_index(
// CHECK-NOT: +384]
KERNEL unsigned_index(const float *In, float *Out, int A, int B, unsigned C) {
  float Sum = 0;
  for (int I = 0; I < 4; ++I)
    Sum += In[int(A + B + I * 32 + C)];
  *Out = Sum;
}

// CHECK-LABEL: .entry long_sum(
// CHECK-COUNT-16: ld.global
// OFF-LABEL: .entry long_sum(
// OFF-COUNT-8: ld.global
// OFF-NOT: ld.global
KERNEL long_sum(const int *In, int *Out) {
  int Sum = 0;
  for (int I = 0; I < 2048; ++I)
    Sum += In[I * 1024];
  *Out = Sum;
}

// CHECK-LABEL: .entry sum_with_pragma(
// CHECK-COUNT-2: ld.global
// CHECK-NOT: ld.global
// OFF-LABEL: .entry sum_with_pragma(
KERNEL sum_with_pragma(const int *In, int *Out) {
  int Sum = 0;
#pragma unroll 2
  for (int I = 0; I < 2048; ++I)
    Sum += In[I * 1024];
  *Out = Sum;
}

// CHECK-LABEL: .entry same_angle(
// CHECK: call{{.*}}trig_reduction
// CHECK-NOT: call{{.*}}trig_reduction
// OFF-LABEL: .entry same_angle(
// OFF-COUNT-2: call{{.*}}trig_reduction
KERNEL same_angle(double *Out, double T) {
  Out[0] *= sin(T);
  Out[1] *= sin(T);
}

// CHECK-LABEL: .entry other_angle(
// CHECK-COUNT-2: call{{.*}}trig_reduction
KERNEL other_angle(double *Out, double *T) {
  Out[0] *= sin(*T);
  Out[1] *= sin(*T);
}

// CHECK-LABEL: .entry exact_power(
// CHECK-NOT: call
// CHECK: 0dBFC0000000000000
KERNEL exact_power(double *Out) { *Out *= pow(-2.0, -3.0); }

// CHECK-LABEL: .entry inexact_power(
// CHECK: call{{.*}}accurate_pow
KERNEL inexact_power(double *Out) { *Out *= pow(10.0, -3.0); }

// CHECK-LABEL: .entry cube(
// CHECK: call{{.*}}accurate_pow
KERNEL cube(double *D) { *D = pow(*D, 3.0); }

struct State {
  unsigned Word[16];
};

static __device__ void stir(State &S) {
#pragma unroll
  for (int I = 0; I < 24 * 16; ++I) {
    unsigned V = S.Word[I % 16] + S.Word[(I + 5) % 16];
    S.Word[I % 16] = (V << 7 | V >> 25) ^ S.Word[(I + 11) % 16];
  }
}

// CHECK-LABEL: .entry lends_variable(
// CHECK-NOT: {{call|local}}
// CHECK: ret;
// OFF-LABEL: .entry lends_variable(
// OFF: call{{.*}}stir
KERNEL lends_variable(State *States) {
  State S = *States;
  stir(S);
  stir(S);
  *States = S;
}

// The callee learns that its argument is in global memory.
// CHECK-LABEL: .entry lends_array(
// CHECK-NOT: {{call|ld\.u32}}
// CHECK: ret;
// OFF-LABEL: .entry lends_array(
// OFF: call{{.*}}stir
// BORROWERS-LABEL: .entry lends_variable(
// BORROWERS-NOT: call
// BORROWERS-LABEL: .entry lends_array(
// BORROWERS: call{{.*}}stir
KERNEL lends_array(State *States) { stir(States[threadIdx.x]); }

// The index would keep the variable in memory anyway.
// BORROWERS-LABEL: .entry indexes_variable(
// BORROWERS: call{{.*}}stir
KERNEL indexes_variable(State *States, int I) {
  State S = *States;
  stir(S);
  States->Word[0] = S.Word[I];
}

// There are no registers for the variable.
// BORROWERS-LABEL: .entry lends_too_much(
// BORROWERS: call{{.*}}stir
KERNEL __maxnreg__(20) lends_too_much(State *States) {
  State S = *States;
  stir(S);
  *States = S;
}

// ptxas may unroll a bare sum again, but not a loop that stores.
// CHECK-LABEL: .entry strided_sum(
// CHECK-NOT: nounroll
KERNEL strided_sum(const double *In, double *Out, int N) {
  double Sum = 0;
  for (int I = threadIdx.x; I < N; I += 256)
    Sum += In[I];
  *Out = Sum;
}

// CHECK-LABEL: .entry strided_copy(
// CHECK: nounroll
KERNEL strided_copy(const double *__restrict__ In, double *Out, int N) {
  for (int I = threadIdx.x; I < N; I += 256)
    Out[I] = In[I];
}
