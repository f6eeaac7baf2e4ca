// Sums by vector loads, a tree in dynamic shared memory, shuffles and an
// atomic.
//
// RUN: %execute %s %t
//
// The host program notices wrong code.
// RUN: sed s/shfl.sync.down/shfl.sync.up/ %t/ptxfold-O3.ptx > %t.wrong
// RUN: not %t/check %t.wrong 2>&1 | grep -F 'Total[0] is'

#include "Inputs/Harness.h"

#ifdef __CUDACC__

KERNEL reduce(unsigned long long *Total, const int4 *In, unsigned Count) {
  extern __shared__ long long Partial[];
  unsigned Id = threadIdx.x;
  long long Sum = 0;
  for (unsigned I = blockIdx.x * blockDim.x + Id; I < Count;
       I += gridDim.x * blockDim.x) {
    int4 Values = In[I];
    Sum += 1LL * Values.x + 2LL * Values.y + 3LL * Values.z + 4LL * Values.w;
  }
  Partial[Id] = Sum;
  __syncthreads();
  for (unsigned Half = blockDim.x / 2; Half >= 32; Half /= 2) {
    if (Id < Half)
      Partial[Id] = Sum += Partial[Id + Half];
    __syncthreads();
  }
  if (Id >= 32)
    return;
  for (int Distance = 16; Distance; Distance /= 2)
    Sum += __shfl_down_sync(~0U, Sum, Distance);
  if (Id == 0)
    atomicAdd(Total, Sum);
}

#else

int main(int Argc, char **Argv) {
  constexpr int Count = 2501;
  std::vector<int> In = randomValues<int>(4 * Count, -2e9, 4e9);
  std::vector<int64_t> Total{7}, Expected = Total;
  for (int I = 0; I < 4 * Count; ++I)
    Expected[0] += int64_t(In[I]) * (I % 4 + 1);
  Harness H(Argc, Argv);
  H.SharedBytes = 256 * sizeof(int64_t);
  H.launch("reduce", "3", "256", Total, In, Count);
  H.expect("Total", Total, Expected);
}

#endif
