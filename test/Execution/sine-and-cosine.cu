// A sine and a cosine that share their range reduction have the bits of
// separate calls, also for the large angles that take the slow reduction.
//
// RUN: %execute %s %t
// RUN: FileCheck %s < %t/ptxfold-O3.ptx

#include "Inputs/Harness.h"

#ifdef __CUDACC__

template <class T> __device__ __noinline__ T sine(T X) { return sin(X); }
template <class T> __device__ __noinline__ T cosine(T X) { return cos(X); }

template <class T> __device__ bool same(T A, T B) {
  return A == B ? signbit(A) == signbit(B) : A != A && B != B;
}

template <class T> __device__ bool agrees(T X) {
  T S = sin(X), C = cos(X);
  return same(S, sine(X)) && same(C, cosine(X));
}

// CHECK-LABEL: .entry angles(
// CHECK: call{{.*}}trig_reduction
// CHECK-NOT: call{{.*}}trig_reduction
// CHECK: End function
KERNEL angles(const int64_t *In, int *Out) {
  double X = __longlong_as_double(In[threadIdx.x]);
  Out[threadIdx.x] = agrees(X) + agrees(float(X));
}

#else

#include <string.h>

REFERENCE(angles) {
  std::vector<double> In = {0.0, -0.0, INFINITY, -INFINITY, NAN, 1e-310, 1e300};
  for (double X = 0.01; In.size() < 256; X *= -1.17)
    In.push_back(X);
  // The harness compares only finite numbers.
  std::vector<int64_t> Bits(In.size());
  memcpy(Bits.data(), In.data(), In.size() * sizeof(double));
  auto InThere = T.copy(Bits);
  auto Out = T.copy(std::vector<int>(In.size()));
  T.launch({1}, {256}, InThere, Out);
  for (int I : seq(256))
    Out[I] = 2;
}

#endif
