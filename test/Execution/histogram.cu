// Atomics at addresses that come from signed and unsigned bytes, one of which
// wraps at eight bits.
//
// RUN: %execute %s %t

#include "Inputs/Harness.h"

constexpr int Bins = 256, Rotation = 200;

#ifdef __CUDACC__

KERNEL histogram(unsigned *Rotated, unsigned *Centered, const signed char *In,
                 int N) {
  __shared__ unsigned Counts[Bins];
  for (int Bin = threadIdx.x; Bin < Bins; Bin += blockDim.x)
    Counts[Bin] = 0;
  __syncthreads();
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += gridDim.x * blockDim.x) {
    atomicAdd(&Counts[static_cast<unsigned char>(In[I] + Rotation)], 1);
    atomicAdd(&Centered[In[I] + Bins / 2], 1);
  }
  __syncthreads();
  for (int Bin = threadIdx.x; Bin < Bins; Bin += blockDim.x)
    atomicAdd(&Rotated[Bin], Counts[Bin]);
}

#else

REFERENCE(histogram) {
  constexpr int N = 9001;
  auto In = T.buffer<int8_t>(N, -128, 127);
  auto Rotated = T.buffer<unsigned>(Bins), Centered = T.buffer<unsigned>(Bins);
  T.launch({4}, {96}, Rotated, Centered, In, N);
  for (int Value : In) {
    ++Rotated[(Value + Rotation) % Bins];
    ++Centered[Value + Bins / 2];
  }
}

#endif
