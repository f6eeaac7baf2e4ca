// Two arrays share each index. The rows are still added last: adding them to
// the lane ahead of the loop would take a register for each.
//
// REQUIRES: cuda
// RUN: clang++ %cuda-flags -O3 --cuda-gpu-arch=sm_90 --cuda-device-only -S %s -o /dev/null \
// RUN:   -mllvm -ptxfold-print-addresses 2>&1 | FileCheck %s

// CHECK-COUNT-14: chosen: own-base ({{%[0-9]+}} + zext((({{%[0-9]+}} + {{%[0-9]+}}) + {{%[0-9]+}}))*8)
extern "C" __global__ void swap_tiles(long *Out, const long *In, unsigned Log) {
  unsigned Lane = threadIdx.x % 32, Step = 1U << Log;
#pragma unroll 1
  for (unsigned Tile = threadIdx.x; Tile < Step; Tile += blockDim.x) {
    unsigned From = Tile / 32 * 32 + Lane, To = __brev(Tile) * 32 + Lane;
#pragma unroll
    for (unsigned Row = 0; Row < 8; ++Row) {
      long A = In[Row * Step + From], B = In[Row * Step + To];
      Out[Row * Step + To] = A;
      Out[Row * Step + From] = B;
    }
  }
}
