// With -rdc, a replay links the device runtime and the files that kept nvcc's
// code. Of a reservation, it saves all that is mapped and no more.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{build} = ptxfold-nvcc --ptxfold-measure -arch=sm_80 -rdc=true %stand-in
// RUN: %{build} -DKEPT -c %s -o kept.o 2>&1 | grep "keeping nvcc's code"
// RUN: %{build} --ptxfold-strict %s kept.o -o app
// RUN: ptxfold-time ./app 2>&1 | FileCheck %s
//
// CHECK:     ends: 10 13 16
// CHECK-DAG: identical caller
// CHECK-DAG: skipped: its file kept nvcc's code
//
// RUN: env PTXFOLD_NVCC= CUDA_PATH=%t ptxfold-time ./app 2>&1 \
// RUN:   | grep 'skipped: its program links libcudadevrt.a; set CUDA_PATH'

#ifdef KEPT
/// PTXFold cannot compile this, and other files can call it.
__device__ void unsupported(int X) { volatile _Complex float Z = X; }

__device__ int triple(int X) { return 3 * X; }

__global__ void kept(int *P) { P[0] = 0; }
#else
#include "Inputs/Buffers.h"
#include <cuda.h>

constexpr size_t Piece = Count * sizeof(int);

__device__ int triple(int X);
__global__ void kept(int *P);

/// It gets the middle one of three mappings.
__global__ void caller(int *P) {
  P[Count + threadIdx.x] = triple(P[int(threadIdx.x) - Count]) + 7;
}

__global__ void unused(int *P) { cudaGetDevice(P); }

int main() {
  int *Values = makeBuffer<int>(), Host[Count] = {1, 2, 3};
  CUdeviceptr Pool;
  cuMemAddressReserve(&Pool, 32ULL << 30, 0, 0, 0);
  for (int I = 0; I < 3; ++I)
    cuMemMap(Pool + I * Piece, Piece, 0, 0, 0);
  int *First = reinterpret_cast<int *>(Pool);
  upload(First, Host, sizeof(Host));
  caller<<<1, Count>>>(First + Count);
  kept<<<1, 1>>>(Values);
  printBuffer("ends", First + 2 * Count);
}
#endif
