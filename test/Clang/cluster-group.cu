// cooperative_groups' cluster reads the registers and uses the instructions
// that it does with nvcc.
//
// REQUIRES: cuda
// RUN: clang++ %cuda-flags --cuda-gpu-arch=sm_90 --cuda-device-only -O2 -S %s \
// RUN:   -o - | %assemble | FileCheck %s
// RUN: %nvcc -arch=sm_90 -ptx %s -o - | FileCheck %s
// RUN: clang++ %cuda-flags --cuda-gpu-arch=sm_90 --cuda-host-only -fsyntax-only %s

#include <cooperative_groups.h>

using cooperative_groups::this_cluster;
using cooperative_groups::this_grid;

extern "C" {
// CHECK-LABEL: .entry rank(
// CHECK:       %cluster_ctarank
__global__ void rank(unsigned *Out) { *Out = this_cluster().block_rank(); }

// CHECK-LABEL: .entry blocks(
// CHECK:       %cluster_nctarank
__global__ void blocks(unsigned *Out) { *Out = this_cluster().num_blocks(); }

// CHECK-LABEL: .entry place(
// CHECK:       %clusterid.y
__global__ void place(unsigned *Out) { *Out = this_grid().cluster_index().y; }

// CHECK-LABEL: .entry run(
// CHECK:       barrier.cluster.arrive;
// CHECK:       barrier.cluster.wait;
// CHECK:       mapa
__global__ void run(int *Out) {
  __shared__ int Values[4];
  auto Cluster = this_cluster();
  Values[threadIdx.x] = threadIdx.x;
  Cluster.sync();
  *Out = *Cluster.map_shared_rank(Values, 1);
}
}
