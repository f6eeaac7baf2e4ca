//===- loops.cu - Loops that compilers make slow --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each kernel isolates one cause of lost time, which its comment names.
//
//===----------------------------------------------------------------------===//

#include <cuda_fp16.h>

// y may overlap a or x, so a plain build stores the sum in every iteration.
extern "C" __global__ void accumulate_in_place(const float *a, const float *x,
                                               float *y, int rows,
                                               int columns) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column >= columns)
    return;
  for (int row = 0; row < rows; ++row)
    y[column] += a[row * columns + column] * x[row];
}

// The loop is a population count.
extern "C" __global__ void bit_count(const unsigned long long *words,
                                     int *bits) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, n = 0;
  for (unsigned long long w = words[t]; w; w &= w - 1)
    ++n;
  bits[t] = n;
}

// Only a loop that is unrolled in full reads the table at fixed addresses.
__constant__ int levels[1024] = {3, 1, 4, 1, 5, 9, 2, 6};
extern "C" __global__ void const_sum(int *out) {
  int total = 0;
  for (int lane = 0; lane < 4; lane++)
    for (int row = 0; row < 1024; row += 4)
      total += levels[row + lane];
  out[blockIdx.x * blockDim.x + threadIdx.x] = total;
}

// The next three need enough unrolling to keep many loads in flight.
extern "C" __global__ void constant_step(const double *__restrict__ in,
                                         double *__restrict__ out, int n) {
  in += (size_t)blockIdx.x * n;
  double total = 0;
  for (int i = threadIdx.x; i < n; i += 256)
    total += in[i];
  out[blockIdx.x * 256 + threadIdx.x] = total;
}

extern "C" __global__ void grid_stride(const float *__restrict__ in,
                                       float *__restrict__ out, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x,
      step = gridDim.x * blockDim.x;
  float total = 0;
  for (int i = first; i < n; i += step)
    total += in[i];
  out[first] = total;
}

extern "C" __global__ void known_count(const int *__restrict__ in,
                                       int *__restrict__ out) {
  unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  const int *p = in + column;
  int total = 0;
  for (int row = 0; row < 2048; row++)
    total += p[row * 1024];
  out[column] = total;
}

// The tests of `vertical` and `clamp` belong outside the loop.
extern "C" __global__ void invariant_branch(const float *__restrict__ in,
                                            float *__restrict__ out, int w,
                                            int h, int reach, int vertical,
                                            int clamp) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  float total = 0;
  for (int d = 1; d <= reach; d++) {
    int at;
    if (vertical) {
      int v = y + d;
      if (v >= h)
        v = clamp ? h - 1 : v - h;
      at = v * w + x;
    } else {
      int u = x + d;
      if (u >= w)
        u = clamp ? w - 1 : u - w;
      at = y * w + u;
    }
    total += in[at];
  }
  out[y * w + x] = total;
}

// Factoring the index as (a * n + k) * m loses the fact that it cannot wrap.
extern "C" __global__ void lost_stride(const float *__restrict__ in,
                                       float *__restrict__ out, int n, int m) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, a = t / m, b = t % m;
  float total = 0;
  for (int k = 0; k < n; k++)
    total += in[a * n * m + k * m + b];
  out[t] = total;
}

// Reassociating the index loses that fact too, and then no offset folds.
extern "C" __global__ void signed_index(const float *s, float *d, int n,
                                        int m) {
  int t = threadIdx.x, b = blockIdx.x, h = blockIdx.y;
  float sum = 0;
#pragma unroll
  for (int i = 0; i < 16; i++)
    sum += s[b * n + h * m + i * 32 + t];
  d[(b * gridDim.y + h) * 32 + t] = sum;
}

// A copy loop that starts at threadIdx tends to stay rolled.
extern "C" __global__ void tile_copy(const float4 *__restrict__ in,
                                     float4 *__restrict__ out) {
  __shared__ float4 tile[32 * 32];
  int x = threadIdx.x, y = threadIdx.y;
  for (int row = y; row < 32; row += 4)
    tile[row * 32 + x] = in[(blockIdx.x * 32 + row) * 32 + x];
  __syncthreads();
  out[blockIdx.x * 128 + y * 32 + x] = tile[x * 32 + y];
}

// The last link of the chain is a divergent branch in every trip.
extern "C" __global__ void common_items(const int *__restrict__ lists,
                                        float *__restrict__ out, int n) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  const int *a = lists + t * n, *b = a + n;
  float total = 0;
  for (int i = 0, j = 0; i < n && j < n;) {
    if (a[i] == b[j]) {
      total += sqrtf(a[i]);
      ++i, ++j;
    } else if (a[i] < b[j]) {
      ++i;
    } else {
      ++j;
    }
  }
  out[t] = total;
}

// Arithmetic on halves is assembly, which clang takes to be convergent.
extern "C" __global__ void half_sum(const __half *__restrict__ in,
                                    float *__restrict__ out, int rows,
                                    int columns) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  float total = 0;
  for (int row = 0; row < rows; ++row)
    total += __half2float(in[row * columns + column]);
  out[column] = total;
}

// The sums would fit in registers, but not beside the weights.
extern "C" __global__ void __launch_bounds__(1024)
    crowded_array(const float *__restrict__ in, float *__restrict__ out,
                  int n) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  float weight[44], sum[48] = {};
#pragma unroll
  for (int k = 0; k < 44; ++k)
    weight[k] = in[t + k];
  for (int row = 0; row < n; ++row)
    for (int i = 0; i < 48; ++i) {
      float x = in[t + row + i];
#pragma unroll
      for (int k = 0; k < 44; ++k)
        sum[i] = fmaxf(sum[i], x * weight[k]);
    }
  for (int i = 0; i < 48; ++i)
    out[t * 48 + i] = sum[i];
}
