// Files may give the same names to their own kernels and variables.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{flags} =
// DEFINE: %{check} = %build -DSIZE=2 -c %s -o 2.o %{flags} \
// DEFINE:   && %build -DSIZE=40 2.o %s -o app %{flags} \
// DEFINE:   && ptxfold-check -o - ./app | FileCheck %s
// RUN: %{check}
// REDEFINE: %{flags} = -code=sm_80,compute_80 -rdc=true
// RUN: %{check}
//
// CHECK:      2 2 4
// CHECK-NEXT: 40 40 80
// CHECK:      kernels: {{[12]}} identical.

#include <cstdio>

static __device__ __noinline__ int step(int I) {
  static const int Table[SIZE + 1] = {SIZE, 1};
  static int Sums[SIZE];
  return Sums[SIZE - 1 - I] += Table[I];
}

static __global__ void show(int I) {
  int First = step(I);
  printf("%d %d %d\n", SIZE, First, step(I));
}

#if SIZE == 2
void other() { show<<<1, 1>>>(0); }
#else
void other();

int main() {
  other();
  show<<<1, 1>>>(0);
  return cudaDeviceSynchronize();
}
#endif
