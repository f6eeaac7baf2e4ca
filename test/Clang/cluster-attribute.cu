// clang's own cluster_dims attribute reaches the PTX, wherever it is written.
//
// REQUIRES: cuda
// RUN: clang++ %cuda-flags --cuda-gpu-arch=sm_90 --cuda-device-only -S %s -o - \
// RUN:   | %assemble | FileCheck %s

#define SHAPE(...) __attribute__((cluster_dims(__VA_ARGS__)))

// CHECK-DAG: .reqnctapercluster 2, 1, 1
extern "C" __global__ void SHAPE(2, 1, 1) plain() {}

// CHECK-DAG: .reqnctapercluster 1, 1, 1
__global__ void SHAPE(1) single() {}

namespace outer::inner {
// CHECK-DAG: .reqnctapercluster 1, 3, 1
__global__ void SHAPE(1, 3) declared();
__global__ void declared() {}
} // namespace outer::inner

template <int N> __global__ void SHAPE(1, 1, N + 1) dependent() {}
// CHECK-DAG: .reqnctapercluster 1, 1, 4
template __global__ void dependent<3>();

struct Holder {
  friend __global__ void SHAPE(7) befriended() {}
};
__global__ void befriended();

void launch() {
  // CHECK-DAG: .reqnctapercluster 1, 1, 5
  dependent<4><<<5, 1>>>();
  // CHECK-DAG: .reqnctapercluster 7, 1, 1
  befriended<<<7, 1>>>();
}
