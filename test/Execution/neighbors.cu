// Stencils whose distances LLVM's optimizer would forget, with negative
// indices.
//
// RUN: %execute %s %t
// RUN: FileCheck %s < %t/ptxfold-O3.ptx

#include "Inputs/Harness.h"

#ifdef __CUDACC__
#define BOTH __device__
#else
#define BOTH static
#endif

constexpr int Width = 50, Rows = 24, Middle = Width * Rows / 2, Results = 3;

BOTH int at(int Row, int Column) { return Row * Width + Column; }

// Each part has an array of its own, so that they share no base.
BOTH void compute(const int *A, const int *B, const int *C, unsigned X,
                  unsigned Y, int *Out) {
  int Row = Y - 3, Column = X - 7;
  Out[0] = A[Row * Width + Column] + 3 * A[(Row + 1) * Width + Column] +
           5 * A[(Row - 1) * Width + Column + 2];
  Out[1] = B[at(-int(Y), X)] + 3 * B[at(2 - int(Y), int(X) - 1)];
  int Sum = 0;
  for (int I = 0; I < 4; ++I)
    Sum = Sum * 3 + C[(int(Y) * -2 + I) * Width + Column];
  Out[2] = Sum;
}

#ifdef __CUDACC__

// CHECK-LABEL: .entry stencils(
// CHECK: ld.global.u32 {{.*}}, [[[A:%rd[0-9]+]]{{.*}}]
// CHECK: ld.global.u32 {{.*}}, [[[A]]{{.*}}]
// CHECK: ld.global.u32 {{.*}}, [[[A]]{{.*}}]
// CHECK: ld.global.u32 {{.*}}, [[[B:%rd[0-9]+]]{{.*}}]
// CHECK: ld.global.u32 {{.*}}, [[[B]]{{.*}}]
// CHECK: ld.global.u32 {{.*}}, [[[C:%rd[0-9]+]]{{.*}}]
// CHECK-COUNT-3: ld.global.u32 {{.*}}, [[[C]]{{.*}}]
KERNEL stencils(const int *A, const int *B, const int *C, int *Out) {
  unsigned X = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned Y = blockIdx.y * blockDim.y + threadIdx.y;
  compute(A + Middle, B + Middle, C + Middle, X, Y,
          Out + (Y * 16 + X) * Results);
}

#else

REFERENCE(stencils) {
  std::vector<int> In;
  for (int I : seq(Width * Rows))
    In.push_back(I * I % 1009);
  auto A = T.copy(In), B = T.copy(In), C = T.copy(In);
  auto Out = T.copy(std::vector<int>(16 * 6 * Results));
  T.launch({2, 2}, {8, 3}, A, B, C, Out);
  const int *Center = In.data() + Middle;
  for (int Y : seq(6))
    for (int X : seq(16))
      compute(Center, Center, Center, X, Y, &Out[(Y * 16 + X) * Results]);
}

#endif
