// A bitonic sort in shared memory, and a recursive quicksort in local memory.
//
// RUN: %execute %s %t

#include "Inputs/Harness.h"

constexpr int BlockSpan = 256, ThreadSpan = 19;

#ifdef __CUDACC__

__device__ void exchange(int &A, int &B) {
  int Old = A;
  A = B;
  B = Old;
}

KERNEL bitonic(int *Values) {
  __shared__ int Keys[BlockSpan];
  unsigned Id = threadIdx.x;
  Keys[Id] = Values[blockIdx.x * BlockSpan + Id];
  for (unsigned Run = 2; Run <= BlockSpan; Run *= 2) {
    for (unsigned Distance = Run / 2; Distance; Distance /= 2) {
      __syncthreads();
      unsigned Partner = Id ^ Distance;
      if (Partner > Id && (Keys[Id] > Keys[Partner]) == !(Id & Run))
        exchange(Keys[Id], Keys[Partner]);
    }
  }
  __syncthreads();
  Values[blockIdx.x * BlockSpan + Id] = Keys[Id];
}

// It recurses into the smaller part only, to stay within a GPU's default stack.
__device__ __noinline__ void sortRange(int *First, int *End) {
  while (End - First > 1) {
    int *Split = First;
    for (int *Key = First; Key != End - 1; ++Key)
      if (*Key < End[-1])
        exchange(*Key, *Split++);
    exchange(*Split, End[-1]);
    if (Split - First < End - Split) {
      sortRange(First, Split);
      First = Split + 1;
    } else {
      sortRange(Split + 1, End);
      End = Split;
    }
  }
}

KERNEL quick(int *Values) {
  int Keys[ThreadSpan];
  for (int I = 0; I < ThreadSpan; ++I)
    Keys[I] = Values[threadIdx.x * ThreadSpan + I];
  sortRange(Keys, Keys + ThreadSpan);
  for (int I = 0; I < ThreadSpan; ++I)
    Values[threadIdx.x * ThreadSpan + I] = Keys[I];
}

#else

static void sortRuns(Trial &T, Dim3 Grid, Dim3 Block, int Runs, int Span) {
  auto Values = T.buffer<int>(Runs * Span, -500, 500);
  T.launch(Grid, Block, Values);
  for (int Run : seq(Runs))
    llvm::sort(Values.slice(Run * Span, Span));
}

REFERENCE(bitonic) { sortRuns(T, {3}, {256}, 3, BlockSpan); }
REFERENCE(quick) { sortRuns(T, {1}, {40}, 40, ThreadSpan); }

#endif
