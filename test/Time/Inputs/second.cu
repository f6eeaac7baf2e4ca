// The second file of app.cu's program.

#include "Buffers.h"

/// More than a kernel may have unless it asks.
constexpr int SharedBytes = 64 << 10;

static __device__ int Calls;

static __global__ void reverse(int *Values) {
  extern __shared__ int Staged[];
  int *End = Staged + SharedBytes / sizeof(int) - 1;
  End[-int(threadIdx.x)] = Values[threadIdx.x];
  __syncthreads();
  Values[threadIdx.x] = End[int(threadIdx.x) + 1 - Count] + Calls;
  __syncthreads();
  if (threadIdx.x == 0)
    ++Calls;
}

void reverseInStream(int *Values) {
  cudaStream_t Stream;
  expectSuccess(cudaDeviceSynchronize());
  expectSuccess(cudaStreamCreateWithFlags(&Stream, cudaStreamNonBlocking));
  expectSuccess(cudaFuncSetAttribute(
      reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, SharedBytes));
  reverse<<<1, Count, SharedBytes, Stream>>>(Values);
  reverse<<<1, Count, SharedBytes, Stream>>>(Values);
  expectSuccess(cudaDeviceSynchronize());
}
