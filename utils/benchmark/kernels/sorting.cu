//===- sorting.cu - Sorting and merging -----------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// All of them sort upwards.
//
//===----------------------------------------------------------------------===//

// Blocks of 256 threads sort 512 keys each, and values with them.
extern "C" __global__ void bitonic_sort(unsigned *keys, unsigned *values) {
  __shared__ unsigned key[512], value[512];
  unsigned tid = threadIdx.x, base = blockIdx.x * 512;
  key[tid] = keys[base + tid];
  value[tid] = values[base + tid];
  key[tid + 256] = keys[base + tid + 256];
  value[tid + 256] = values[base + tid + 256];
  for (unsigned size = 2; size <= 512; size <<= 1)
    for (unsigned gap = size / 2; gap > 0; gap >>= 1) {
      __syncthreads();
      unsigned low = 2 * tid - (tid & (gap - 1)), high = low + gap;
      if ((key[low] > key[high]) == ((low & size) == 0)) {
        unsigned k = key[low], v = value[low];
        key[low] = key[high];
        value[low] = value[high];
        key[high] = k;
        value[high] = v;
      }
    }
  __syncthreads();
  keys[base + tid] = key[tid];
  values[base + tid] = value[tid];
  keys[base + tid + 256] = key[tid + 256];
  values[base + tid + 256] = value[tid + 256];
}

// Merges two sorted arrays of n keys. Each thread searches for where its eight
// results start.
extern "C" __global__ void merge_path(const int *a, const int *b, int *out,
                                      int n) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * 8;
  if (first >= 2 * n)
    return;
  int low = max(0, first - n), high = min(first, n);
  while (low < high) {
    int middle = (low + high) / 2;
    if (a[middle] <= b[first - middle - 1])
      low = middle + 1;
    else
      high = middle;
  }
  int i = low, j = first - low;
  for (int k = 0; k < 8 && first + k < 2 * n; k++)
    out[first + k] = j >= n || (i < n && a[i] <= b[j]) ? a[i++] : b[j++];
}

// One stable pass of a radix sort on 4 bits. Each of 64 threads has a segment
// of its own.
extern "C" __global__ void radix_pass(const unsigned *in, unsigned *out,
                                      unsigned length, unsigned shift) {
  __shared__ unsigned next[16][64];
  unsigned tid = threadIdx.x, base = (blockIdx.x * 64 + tid) * length;
  for (unsigned digit = 0; digit < 16; digit++)
    next[digit][tid] = 0;
  for (unsigned i = 0; i < length; i++)
    next[in[base + i] >> shift & 15][tid]++;
  for (unsigned digit = 0, start = base; digit < 16; digit++) {
    unsigned count = next[digit][tid];
    next[digit][tid] = start;
    start += count;
  }
  for (unsigned i = 0; i < length; i++)
    out[next[in[base + i] >> shift & 15][tid]++] = in[base + i];
}

// The eight smallest of each column, by insertion.
extern "C" __global__ void smallest_eight(const float *in, float *out, int rows,
                                          int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col >= cols)
    return;
  float best[8];
  for (int k = 0; k < 8; k++)
    best[k] = INFINITY;
  for (int row = 0; row < rows; row++) {
    float v = in[row * cols + col];
    if (v >= best[7])
      continue;
    int k = 7;
    for (; k > 0 && best[k - 1] > v; k--)
      best[k] = best[k - 1];
    best[k] = v;
  }
  for (int k = 0; k < 8; k++)
    out[k * cols + col] = best[k];
}
