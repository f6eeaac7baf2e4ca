// Cooperative groups, pipelines and address spaces give nvcc's results.
//
// DEFINE: %{run} = ptxfold-run %t.ptx --kernel k --block 64 | FileCheck %s
// RUN: %strict -arch=sm_90 -ptx %s -o %t.ptx
// RUN: %{run}
// RUN: %strict -arch=sm_75 -G -ptx %s -o %t.ptx
// RUN: %{run}
// RUN: not grep -E '\.file.*__(clang_cuda|ptxfold_nvcc_)' %t.ptx
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t.ptx
// RUN: %{run}

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;

__device__ int Global[64];
__constant__ int Constant = 7;

extern "C" __global__ void k() {
  __shared__ int Copied[64], Piped[64];
  cg::thread_block Block = cg::this_thread_block();
  auto Tile = cg::tiled_partition<16>(Block);
  int Rank = Block.thread_rank(), Local = 9;
  Global[Rank] = Rank - 20;
  Block.sync();
  cg::memcpy_async(Block, Copied, Global, sizeof(Global));
  cg::wait(Block);
  __pipeline_memcpy_async(Piped + Rank, Global + 63 - Rank, sizeof(int));
  __pipeline_commit();
  __pipeline_wait_prior(0);

  int Least = cg::reduce(Tile, Copied[Rank], cg::less<int>());
  int Sum = cg::inclusive_scan(Tile, Piped[Rank]);
  unsigned Peers = Tile.match_any(Rank / 4);
  if (Rank != 18)
    return;
  // CHECK: least -4, sum 78, peers f
  printf("least %d, sum %d, peers %x\n", Least, Sum, Peers);

  // Unless the test is folded, const memory is also in the global window.
  // CHECK: spaces 1 2 {{[45]}} 8
  auto Space = [](const void *P) {
    return __isGlobal(P) + 2 * __isShared(P) + 4 * __isConstant(P) +
           8 * __isLocal(P);
  };
  printf("spaces %d %d %d %d\n", Space(Global), Space(Copied), Space(&Constant),
         Space(&Local));

#define THERE_AND_BACK(Name, P)                                                \
  ((int *)__cvta_##Name##_to_generic(__cvta_generic_to_##Name(P)))[0]
  // CHECK: values -19 -18 7 9
  printf("values %d %d %d %d\n", THERE_AND_BACK(global, Global + 1),
         THERE_AND_BACK(shared, Copied + 2),
         THERE_AND_BACK(constant, &Constant), THERE_AND_BACK(local, &Local));
}
