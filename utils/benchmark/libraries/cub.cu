//===- cub.cu - Instantiations of CUB -------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Block-wide primitives in kernels of 128 threads. These are measured, not run.
//
//===----------------------------------------------------------------------===//

#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

constexpr int THREADS = 128, ITEMS = 8, TILE = THREADS * ITEMS;

extern "C" __global__ void __launch_bounds__(THREADS)
    cub_reduce(const float *in, float *sums, int count) {
  using Reduce = cub::BlockReduce<float, THREADS>;
  __shared__ Reduce::TempStorage storage;
  float items[ITEMS];
  int first = blockIdx.x * TILE;
  cub::LoadDirectStriped<THREADS>(threadIdx.x, in + first, items, count - first,
                                  0.0f);
  float sum = Reduce(storage).Sum(items);
  if (threadIdx.x == 0)
    sums[blockIdx.x] = sum;
}

extern "C" __global__ void __launch_bounds__(THREADS)
    cub_scan(const int *in, int *out) {
  using Load =
      cub::BlockLoad<int, THREADS, ITEMS, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Scan = cub::BlockScan<int, THREADS>;
  using Store =
      cub::BlockStore<int, THREADS, ITEMS, cub::BLOCK_STORE_WARP_TRANSPOSE>;
  __shared__ union {
    Load::TempStorage load;
    Scan::TempStorage scan;
    Store::TempStorage store;
  } storage;
  int items[ITEMS];
  Load(storage.load).Load(in + blockIdx.x * TILE, items);
  __syncthreads();
  Scan(storage.scan).ExclusiveSum(items, items);
  __syncthreads();
  Store(storage.store).Store(out + blockIdx.x * TILE, items);
}

extern "C" __global__ void __launch_bounds__(THREADS)
    cub_radix_sort(unsigned *keys) {
  using Sort = cub::BlockRadixSort<unsigned, THREADS, ITEMS>;
  __shared__ Sort::TempStorage storage;
  unsigned items[ITEMS];
  cub::LoadDirectStriped<THREADS>(threadIdx.x, keys + blockIdx.x * TILE, items);
  Sort(storage).SortBlockedToStriped(items);
  cub::StoreDirectStriped<THREADS>(threadIdx.x, keys + blockIdx.x * TILE,
                                   items);
}

extern "C" __global__ void __launch_bounds__(THREADS)
    cub_merge_sort(float *keys) {
  using Sort = cub::BlockMergeSort<float, THREADS, ITEMS>;
  __shared__ Sort::TempStorage storage;
  float items[ITEMS];
  cub::LoadDirectBlocked(threadIdx.x, keys + blockIdx.x * TILE, items);
  Sort(storage).Sort(items, [](float a, float b) { return a < b; });
  cub::StoreDirectBlocked(threadIdx.x, keys + blockIdx.x * TILE, items);
}

extern "C" __global__ void __launch_bounds__(THREADS)
    cub_histogram(const unsigned char *in, unsigned *bins) {
  using Histogram = cub::BlockHistogram<unsigned char, THREADS, ITEMS, 256>;
  __shared__ Histogram::TempStorage storage;
  __shared__ unsigned counts[256];
  unsigned char items[ITEMS];
  cub::LoadDirectBlocked(threadIdx.x, in + blockIdx.x * TILE, items);
  Histogram(storage).Histogram(items, counts);
  __syncthreads();
  for (int bin = threadIdx.x; bin < 256; bin += THREADS)
    atomicAdd(&bins[bin], counts[bin]);
}
