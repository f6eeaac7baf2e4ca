// The address that mapa gives for a block's own rank is the variable itself.
// REQUIRES: cuda
// DEFINE: %{compile} = clang++ %cuda-flags --cuda-gpu-arch=sm_90 \
// DEFINE:   --cuda-device-only -S %s
// DEFINE: %{run} = echo atomic reload restricted \
// DEFINE:   | xargs -n1 ptxfold-run %t.ptx i32:0 --kernel | FileCheck %s
// RUN: %{compile} -O3 -o %t.ptx
// RUN: %{run}
// RUN: %{compile} -O1 -emit-llvm -o - | opt -passes='lto<O3>' \
// RUN:   | llc -mcpu=sm_90 -mattr=+ptx80 -o %t.ptx
// RUN: %{run}

#include <stdio.h>

// CHECK: bin 15
extern "C" __global__ void atomic(int Rank) {
  __shared__ int Bins[32];
  int *Owned = (int *)__cluster_map_shared_rank(Bins, Rank);
  Bins[threadIdx.x] = 10;
  atomicAdd(&Owned[threadIdx.x], 5);
  printf("bin %d\n", Bins[threadIdx.x]);
}

static __device__ void readTwice(int *__restrict__ Cell, int Rank) {
  int *Mapped = (int *)__cluster_map_shared_rank(Cell, Rank);
  *Cell = 1;
  int First = *Mapped;
  *Cell = 2;
  printf("read %d then %d\n", First, *Mapped);
}

// CHECK: read 1 then 2
extern "C" __global__ void reload(int Rank) {
  __shared__ int Cell;
  int *Mapped = (int *)__cluster_map_shared_rank(&Cell, Rank);
  Cell = 1;
  int First = *Mapped;
  Cell = 2;
  printf("read %d then %d\n", First, *Mapped);
}

// CHECK: read 1 then 2
extern "C" __global__ void restricted(int Rank) {
  __shared__ int Cell;
  readTwice(&Cell, Rank);
}
