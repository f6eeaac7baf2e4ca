// A kernel with __cluster_dims__ runs in clusters under an ordinary launch. The
// interpreter has no clusters, so only the directive can be checked without a
// GPU.
//
// RUN: clang++ %cuda-flags -O3 --cuda-gpu-arch=sm_90 --cuda-device-only \
// RUN:   -S %s -o - | %replay %s %t
// RUN: FileCheck %s < %t/cluster-dims.ptx
// CHECK: .reqnctapercluster 4, 1, 1

extern "C" __global__ void __cluster_dims__(4, 1, 1) rank(unsigned *Out) {
  Out[blockIdx.x] = __clusterRelativeBlockRank();
}
