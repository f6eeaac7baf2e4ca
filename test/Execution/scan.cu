// Exclusive prefix sums: a padded tree within each block, shuffles across them.
//
// RUN: %execute %s %t

#include "Inputs/Harness.h"

constexpr int Span = 128;

#ifdef __CUDACC__

__device__ int padded(int I) { return I + (I >> 5); }

KERNEL scanBlocks(int *Values, int *Totals) {
  __shared__ int Tree[Span + Span / 32];
  int Id = threadIdx.x;
  int *Mine = Values + blockIdx.x * Span;
  Tree[padded(Id)] = Mine[Id];
  Tree[padded(Id + Span / 2)] = Mine[Id + Span / 2];
  for (int Step = 1; Step < Span; Step *= 2) {
    __syncthreads();
    int Right = Step * (2 * Id + 2) - 1;
    if (Right < Span)
      Tree[padded(Right)] += Tree[padded(Right - Step)];
  }
  if (Id == 0) {
    Totals[blockIdx.x] = Tree[padded(Span - 1)];
    Tree[padded(Span - 1)] = 0;
  }
  for (int Step = Span / 2; Step; Step /= 2) {
    __syncthreads();
    int Right = Step * (2 * Id + 2) - 1;
    if (Right < Span) {
      int Left = Tree[padded(Right - Step)];
      Tree[padded(Right - Step)] = Tree[padded(Right)];
      Tree[padded(Right)] += Left;
    }
  }
  __syncthreads();
  Mine[Id] = Tree[padded(Id)];
  Mine[Id + Span / 2] = Tree[padded(Id + Span / 2)];
}

KERNEL addTotals(int *Values, const int *Totals) {
  unsigned Lane = threadIdx.x % 32;
  int Sum = Lane < blockIdx.x ? Totals[Lane] : 0;
  for (unsigned Distance = 1; Distance < 32; Distance *= 2) {
    int Below = __shfl_up_sync(~0U, Sum, Distance);
    Sum += Lane >= Distance ? Below : 0;
  }
  Values[blockIdx.x * Span + threadIdx.x] += __shfl_sync(~0U, Sum, 31);
}

#else

constexpr int Blocks = 11;

REFERENCE(scanBlocks) {
  auto Values = T.buffer<int>(Blocks * Span, -1000, 1000),
       Totals = T.buffer<int>(Blocks);
  T.launch({Blocks}, {Span / 2}, Values, Totals);
  llvm::fill(Totals, 0);
  for (int I : seq(Blocks * Span))
    Totals[I / Span] += std::exchange(Values[I], int(Totals[I / Span]));
}

REFERENCE(addTotals) {
  auto Values = T.buffer<int>(Blocks * Span, -1000, 1000),
       Totals = T.buffer<int>(Blocks, -1000, 1000);
  T.launch({Blocks}, {Span}, Values, Totals);
  for (int I : seq(Blocks * Span))
    for (int Earlier : seq(I / Span))
      Values[I] += Totals[Earlier];
}

#endif
