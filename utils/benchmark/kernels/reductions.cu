//===- reductions.cu - Reductions, scans and histograms -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Blocks have 256 threads, and each gives a result of its own unless the kernel
// uses atomics.
//
//===----------------------------------------------------------------------===//

// The count is a multiple of 1024.
extern "C" __global__ void sum_tree(const int *in, int *sums, unsigned count) {
  extern __shared__ int partial[];
  unsigned tid = threadIdx.x;
  int sum = 0;
  for (unsigned i = blockIdx.x * 1024 + tid; i < count; i += gridDim.x * 1024)
    sum += in[i] + in[i + 256] + in[i + 512] + in[i + 768];
  partial[tid] = sum;
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half >>= 1) {
    if (tid < half)
      partial[tid] += partial[tid + half];
    __syncthreads();
  }
  if (tid == 0)
    sums[blockIdx.x] = partial[0];
}

// The first place of each row's maximum.
extern "C" __global__ void argmax_rows(const float *in, int *places, int cols) {
  __shared__ float value[256];
  __shared__ int place[256];
  int tid = threadIdx.x;
  value[tid] = -INFINITY;
  place[tid] = 0;
  for (int col = tid; col < cols; col += 256)
    if (in[(size_t)blockIdx.x * cols + col] > value[tid]) {
      value[tid] = in[(size_t)blockIdx.x * cols + col];
      place[tid] = col;
    }
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (tid < half &&
        (value[tid + half] > value[tid] ||
         (value[tid + half] == value[tid] && place[tid + half] < place[tid]))) {
      value[tid] = value[tid + half];
      place[tid] = place[tid + half];
    }
  }
  if (tid == 0)
    places[blockIdx.x] = place[0];
}

extern "C" __global__ void column_moments(const float *in, float *mean,
                                          float *variance, size_t rows,
                                          size_t cols) {
  size_t col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col >= cols)
    return;
  float sum = 0, squares = 0;
  for (size_t row = 0; row < rows; row++) {
    float v = in[row * cols + col];
    sum += v;
    squares += v * v;
  }
  mean[col] = sum / rows;
  variance[col] = squares / rows - mean[col] * mean[col];
}

#define PADDED(i) ((i) + ((i) >> 5))

// An exclusive scan of each 512 elements: a sweep up a tree, and one down.
extern "C" __global__ void scan_tree(const int *in, int *out) {
  __shared__ int tree[PADDED(512)];
  int tid = threadIdx.x, base = blockIdx.x * 512;
  tree[PADDED(tid)] = in[base + tid];
  tree[PADDED(tid + 256)] = in[base + tid + 256];
  for (int step = 1; step < 512; step *= 2) {
    __syncthreads();
    int right = (2 * tid + 2) * step - 1;
    if (right < 512)
      tree[PADDED(right)] += tree[PADDED(right - step)];
  }
  if (tid == 0)
    tree[PADDED(511)] = 0;
  for (int step = 256; step > 0; step /= 2) {
    __syncthreads();
    int right = (2 * tid + 2) * step - 1;
    if (right < 512) {
      int left = tree[PADDED(right - step)];
      tree[PADDED(right - step)] = tree[PADDED(right)];
      tree[PADDED(right)] += left;
    }
  }
  __syncthreads();
  out[base + tid] = tree[PADDED(tid)];
  out[base + tid + 256] = tree[PADDED(tid + 256)];
}

// An inclusive scan of each 2048 elements: in threads, warps, then the block.
extern "C" __global__ void scan_shuffle(const int *in, int *out) {
  __shared__ int warp_sums[8];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * 8;
  int items[8], own = 0;
  for (int i = 0; i < 8; i++)
    items[i] = own += in[first + i];
  int sum = own;
  for (int delta = 1; delta < 32; delta *= 2) {
    int below = __shfl_up_sync(0xffffffff, sum, delta);
    if (lane >= delta)
      sum += below;
  }
  if (lane == 31)
    warp_sums[warp] = sum;
  __syncthreads();
  for (int w = 0; w < warp; w++)
    sum += warp_sums[w];
  for (int i = 0; i < 8; i++)
    out[first + i] = sum - own + items[i];
}

// 256 bins for each channel of interleaved RGB pixels.
extern "C" __global__ void histogram_rgb(const unsigned char *pixels,
                                         unsigned *bins, int count) {
  __shared__ unsigned red[256], green[256], blue[256];
  red[threadIdx.x] = green[threadIdx.x] = blue[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
       i += gridDim.x * blockDim.x) {
    atomicAdd(&red[pixels[3 * i]], 1);
    atomicAdd(&green[pixels[3 * i + 1]], 1);
    atomicAdd(&blue[pixels[3 * i + 2]], 1);
  }
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], red[threadIdx.x]);
  atomicAdd(&bins[256 + threadIdx.x], green[threadIdx.x]);
  atomicAdd(&bins[512 + threadIdx.x], blue[threadIdx.x]);
}
