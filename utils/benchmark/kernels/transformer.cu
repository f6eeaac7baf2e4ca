//===- transformer.cu - Attention and normalisation -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The layers of a transformer other than its matrix products. Each token is one
// row.
//
//===----------------------------------------------------------------------===//

#include <cuda_fp16.h>

static __device__ float warp_sum(float v) {
  for (int mask = 16; mask > 0; mask >>= 1)
    v += __shfl_xor_sync(0xffffffff, v, mask);
  return v;
}

static __device__ float warp_max(float v) {
  for (int mask = 16; mask > 0; mask >>= 1)
    v = fmaxf(v, __shfl_xor_sync(0xffffffff, v, mask));
  return v;
}

// One warp for each row.
extern "C" __global__ void softmax(const float *in, float *out, int cols) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  float top = -INFINITY, sum = 0;
  for (int i = threadIdx.x; i < cols; i += 32)
    top = fmaxf(top, in[row * cols + i]);
  top = warp_max(top);
  for (int i = threadIdx.x; i < cols; i += 32)
    sum += out[row * cols + i] = __expf(in[row * cols + i] - top);
  float scale = 1 / warp_sum(sum);
  for (int i = threadIdx.x; i < cols; i += 32)
    out[row * cols + i] *= scale;
}

// One warp for each row.
extern "C" __global__ void layer_norm(const float *__restrict__ in,
                                      const float *__restrict__ gain,
                                      const float *__restrict__ bias,
                                      float *__restrict__ out, int cols) {
  size_t row = blockIdx.x * blockDim.y + threadIdx.y;
  const float *x = in + row * cols;
  float *y = out + row * cols;
  float sum = 0, squares = 0;
  for (int i = threadIdx.x; i < cols; i += warpSize)
    sum += x[i];
  float mean = warp_sum(sum) / cols;
  for (int i = threadIdx.x; i < cols; i += warpSize)
    squares += (x[i] - mean) * (x[i] - mean);
  float scale = rsqrtf(warp_sum(squares) / cols + 1e-5f);
  for (int i = threadIdx.x; i < cols; i += warpSize)
    y[i] = (x[i] - mean) * scale * gain[i] + bias[i];
}

// Looks up each token's row of 256 halves, and scales it to unit mean square.
extern "C" __global__ void embed_rms_norm(const int *tokens, const half2 *table,
                                          float2 *out) {
  unsigned row = blockIdx.x * blockDim.y + threadIdx.y;
  float2 x[4];
  float squares = 0;
#pragma unroll
  for (unsigned i = 0; i < 4; i++) {
    x[i] = __half22float2(table[tokens[row] * 128 + i * 32 + threadIdx.x]);
    squares += x[i].x * x[i].x + x[i].y * x[i].y;
  }
  float scale = rsqrtf(warp_sum(squares) / 256 + 1e-5f);
#pragma unroll
  for (unsigned i = 0; i < 4; i++)
    out[row * 128 + i * 32 + threadIdx.x] = {x[i].x * scale, x[i].y * scale};
}

// Rotary position embedding in place, with tables of cosines and sines.
extern "C" __global__ void rotary_embedding(float *q, const float *cosines,
                                            const float *sines, int heads,
                                            int dim) {
  int token = blockIdx.x, half_dim = dim / 2;
  for (int i = threadIdx.x; i < heads * half_dim; i += blockDim.x) {
    int head = i / half_dim, d = i % half_dim;
    int at = (token * heads + head) * dim + d;
    float c = cosines[token * half_dim + d], s = sines[token * half_dim + d];
    float x = q[at], y = q[at + half_dim];
    q[at] = x * c - y * s;
    q[at + half_dim] = x * s + y * c;
  }
}

// Attention with an online softmax, over shared tiles of 32 keys. One thread
// for each query, one blockIdx.y for each head.
extern "C" __global__ void __launch_bounds__(32)
    attention_tiled(const float *Q, const float *K, const float *V, float *out,
                    int tokens) {
  constexpr int DIM = 16, TILE = 32;
  __shared__ float keys[TILE * DIM], values[TILE * DIM];
  int head = blockIdx.y * tokens * DIM, query = blockIdx.x * TILE + threadIdx.x;
  float q[DIM], acc[DIM] = {}, top = -INFINITY, sum = 0;
  for (int d = 0; d < DIM; d++)
    q[d] = Q[head + query * DIM + d];
  for (int first = 0; first < tokens; first += TILE) {
    for (int i = 0; i < DIM; i++) {
      keys[i * TILE + threadIdx.x] =
          K[head + first * DIM + i * TILE + threadIdx.x];
      values[i * TILE + threadIdx.x] =
          V[head + first * DIM + i * TILE + threadIdx.x];
    }
    __syncthreads();
    for (int j = 0; j < TILE; j++) {
      float score = 0;
      for (int d = 0; d < DIM; d++)
        score += q[d] * keys[j * DIM + d];
      float new_top = fmaxf(top, score);
      float keep = __expf(top - new_top), weight = __expf(score - new_top);
      for (int d = 0; d < DIM; d++)
        acc[d] = acc[d] * keep + weight * values[j * DIM + d];
      sum = sum * keep + weight;
      top = new_top;
    }
    __syncthreads();
  }
  for (int d = 0; d < DIM; d++)
    out[head + query * DIM + d] = acc[d] / sum;
}
