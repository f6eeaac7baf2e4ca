// Sums by vector loads, a tree in dynamic shared memory, shuffles and an
// atomic.
//
// RUN: %execute %s %t
//
// The host program notices wrong code.
// RUN: sed s/shfl.sync.down/shfl.sync.up/ %t/ptxfold-O3.ptx > %t.wrong
// RUN: not %t/check %t.wrong 2>&1 | grep -F 'argument 0: element 0 is'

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

REFERENCE(reduce) {
  constexpr int Count = 2501;
  auto In = T.buffer<int>(4 * Count, -1e9, 1e9);
  auto Total = T.buffer<int64_t>(1);
  T.setSharedBytes(256 * sizeof(int64_t));
  T.launch({3}, {256}, Total, In, Count);
  for (int I : seq(4 * Count))
    Total[0] += int64_t(In[I]) * (I % 4 + 1);
}

#endif
