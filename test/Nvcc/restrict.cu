// What __restrict__ on a local variable allows, and what it does not.
// RUN: %strict -arch=sm_90 -ptx %s -o %t.ptx
// RUN: FileCheck %s --implicit-check-not=ld.global \
// RUN:   --implicit-check-not=ptxfold_restrict < %t.ptx
// RUN: %strict -arch=sm_90 -G -ptx %s -o - | not grep ptxfold.restrict

#define KERNEL extern "C" __global__ void

struct Arguments {
  const float *In;
  float *Out;
};

// A second load of X[0] shows that the store may have changed it.
#define TWICE(X, Y) ((Y)[0] = (X)[0] + 1, (Y)[64] = (X)[0])

// CHECK-LABEL: .entry from_fields(
// CHECK: ld.global.nc.f32
KERNEL from_fields(Arguments A) {
  const float *__restrict__ const X = A.In;
  float *__restrict__ Y = A.Out;
  TWICE(X, Y);
}

// CHECK-LABEL: .entry only_output(
// CHECK: ld.global.nc.f32
KERNEL only_output(const float *P, float *Q) {
  float *__restrict__ Y = Q;
  TWICE(P, Y);
}

static __device__ float get(const float *const &From) { return *From; }
static __device__ void put(float *To, float Value) { *To = Value; }

// CHECK-LABEL: .entry in_callees(
// CHECK: ld.global.nc.f32
KERNEL in_callees(const float *P, float *Q) {
  const float *__restrict__ X = P;
  const float *Copy = X;
  __syncthreads();
  put(Q, get(Copy));
  put(Q + 64, get(Copy));
}

// CHECK-LABEL: .entry advancing(
// CHECK: ld.global.nc.f32
KERNEL advancing(const float *P, float *Q, int N) {
  const float *__restrict__ X = nullptr;
  X = P;
#pragma unroll 1
  for (int I = 0; I < N; ++I, X += N)
    TWICE(X, Q + I);
}

// CHECK-LABEL: .entry vectors(
// CHECK-COUNT-2: ld.global.nc.v4
KERNEL vectors(const float4 *P, float4 *Q) {
  const float4 *__restrict__ X = P;
  Q[0] = X[0];
  Q[64] = X[64];
}

// One trip may write what another reads.
// CHECK-LABEL: .entry each_trip(
// CHECK: ld.global.f32
KERNEL each_trip(const float *P, float *Q, int N) {
#pragma unroll 1
  for (int I = 0; I < N; ++I) {
    const float *__restrict__ X = P + I;
    TWICE(X, Q + I);
  }
}

// CHECK-LABEL: .entry written_before(
// CHECK: ld.global.f32
KERNEL written_before(const float *P, float *Q) {
  Q[1] = 0;
  const float *__restrict__ X = P;
  TWICE(X, Q);
}

// CHECK-LABEL: .entry written_after(
// CHECK: ld.global.f32
KERNEL written_after(const float *P, float *Q) {
  {
    const float *__restrict__ X = P;
    TWICE(X, Q);
  }
  Q[1] = 0;
}

// CHECK-LABEL: .entry one_array(
// CHECK-COUNT-2: ld.global.f32
KERNEL one_array(float *P, int N) {
  const float *__restrict__ X = P;
  float *__restrict__ Y = P + N;
  TWICE(X, Y);
}

// CHECK-LABEL: .entry from_each_other(
// CHECK-COUNT-2: ld.global.f32
KERNEL from_each_other(float *P, int N) {
  float *__restrict__ X = P;
  float *__restrict__ Y = X + N;
  TWICE(X, Y);
}

// CHECK-LABEL: .entry assigned_twice(
// CHECK-COUNT-2: ld.global.f32
KERNEL assigned_twice(float *P, float *Q) {
  float *__restrict__ X = P;
  const float *Old = X;
  X = Q;
  TWICE(Old, X);
}

// CHECK-LABEL: .entry assigned_by_lambda(
// CHECK-COUNT-2: ld.global.f32
KERNEL assigned_by_lambda(float *P, float *Q) {
  float *__restrict__ X = P;
  const float *Old = X;
  [&] { X = Q; }();
  TWICE(Old, X);
}

struct Restricted {
  const float *__restrict__ In;
  float *__restrict__ Out;
};

// CHECK-LABEL: .entry restricted_fields(
// CHECK-COUNT-2: ld.global.f32
KERNEL restricted_fields(Restricted A) { TWICE(A.In, A.Out); }
