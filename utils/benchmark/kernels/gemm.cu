//===- gemm.cu - Matrix products on the ordinary cores --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// C = A B, row-major, with A of M by K and B of K by N. All but the first two
// kernels need sizes that are multiples of their tiles.
//
//===----------------------------------------------------------------------===//

extern "C" __global__ void gemm_naive(const float *A, const float *B, float *C,
                                      int M, int N, int K) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < M && col < N) {
    float sum = 0;
    for (int k = 0; k < K; k++)
      sum += A[row * K + k] * B[k * N + col];
    C[row * N + col] = sum;
  }
}

extern "C" __global__ void gemm_tiled(const float *A, const float *B, float *C,
                                      int M, int N, int K) {
  constexpr int TILE = 16;
  __shared__ float As[TILE][TILE], Bs[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
  float sum = 0;
  for (int t = 0; t < (K + TILE - 1) / TILE; t++) {
    As[ty][tx] = row < M && t * TILE + tx < K ? A[row * K + t * TILE + tx] : 0;
    Bs[ty][tx] =
        col < N && t * TILE + ty < K ? B[(t * TILE + ty) * N + col] : 0;
    __syncthreads();
    for (int k = 0; k < TILE; k++)
      sum += As[ty][k] * Bs[k][tx];
    __syncthreads();
  }
  if (row < M && col < N)
    C[row * N + col] = sum;
}

// 64 threads compute 64 by 64 results, 8 by 8 each.
extern "C" __global__ void __launch_bounds__(64)
    gemm_register_blocked(const float *A, const float *B, float *C, unsigned M,
                          unsigned N, unsigned K) {
  constexpr unsigned BLOCK = 64, DEPTH = 8, PATCH = 8;
  __shared__ float As[BLOCK * DEPTH], Bs[DEPTH * BLOCK];
  unsigned top = threadIdx.x / 8 * PATCH, left = threadIdx.x % 8 * PATCH;
  A += blockIdx.y * BLOCK * K;
  B += blockIdx.x * BLOCK;
  C += blockIdx.y * BLOCK * N + blockIdx.x * BLOCK;

  float acc[PATCH][PATCH] = {};
  for (unsigned k0 = 0; k0 < K; k0 += DEPTH) {
    for (unsigned i = 0; i < DEPTH; i++) {
      unsigned row = i * 8 + threadIdx.x / DEPTH, k = threadIdx.x % DEPTH;
      As[row * DEPTH + k] = A[row * K + k0 + k];
      Bs[i * BLOCK + threadIdx.x] = B[(k0 + i) * N + threadIdx.x];
    }
    __syncthreads();
    for (unsigned k = 0; k < DEPTH; k++) {
      float a[PATCH], b[PATCH];
      for (unsigned i = 0; i < PATCH; i++) {
        a[i] = As[(top + i) * DEPTH + k];
        b[i] = Bs[k * BLOCK + left + i];
      }
      for (unsigned i = 0; i < PATCH; i++)
        for (unsigned j = 0; j < PATCH; j++)
          acc[i][j] += a[i] * b[j];
    }
    __syncthreads();
  }
  for (unsigned i = 0; i < PATCH; i++)
    for (unsigned j = 0; j < PATCH; j++)
      C[(top + i) * N + left + j] = acc[i][j];
}

// 256 threads compute 64 by 64 results, loading one tile while using another.
extern "C" __global__ void __launch_bounds__(256)
    gemm_double_buffered(const float *__restrict__ A,
                         const float *__restrict__ B, float *__restrict__ C,
                         int M, int N, int K) {
  __shared__ __align__(16) float As[2][16][64];
  __shared__ __align__(16) float Bs[2][16][64];
  const int tid = threadIdx.x, tx = tid % 16, ty = tid / 16;
  const int m0 = blockIdx.y * 64, n0 = blockIdx.x * 64;

  auto stage = [&](int buffer, int k0) {
    int row = tid / 4, k = tid % 4 * 4;
    float4 a = *(const float4 *)&A[(m0 + row) * K + k0 + k];
    As[buffer][k + 0][row] = a.x;
    As[buffer][k + 1][row] = a.y;
    As[buffer][k + 2][row] = a.z;
    As[buffer][k + 3][row] = a.w;
    *(float4 *)&Bs[buffer][ty][tx * 4] =
        *(const float4 *)&B[(k0 + ty) * N + n0 + tx * 4];
  };

  float4 acc[4] = {};
  stage(0, 0);
  for (int k0 = 0, buffer = 0; k0 < K; k0 += 16, buffer ^= 1) {
    __syncthreads();
    if (k0 + 16 < K)
      stage(buffer ^ 1, k0 + 16);
#pragma unroll
    for (int k = 0; k < 16; k++) {
      float4 b = *(float4 *)&Bs[buffer][k][tx * 4];
#pragma unroll
      for (int i = 0; i < 4; i++) {
        float a = As[buffer][k][ty * 4 + i];
        acc[i].x += a * b.x;
        acc[i].y += a * b.y;
        acc[i].z += a * b.z;
        acc[i].w += a * b.w;
      }
    }
  }
#pragma unroll
  for (int i = 0; i < 4; i++)
    *(float4 *)&C[(m0 + ty * 4 + i) * N + n0 + tx * 4] = acc[i];
}

// One thread for each product of 4 by 4 matrices, stored element by element.
extern "C" __global__ void gemm_batched_small(const float *A, const float *B,
                                              float *C, size_t batch) {
  size_t id = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
  if (id >= batch)
    return;
  float b[4][4];
  for (int k = 0; k < 4; k++)
    for (int j = 0; j < 4; j++)
      b[k][j] = B[(k * 4 + j) * batch + id];
  for (int i = 0; i < 4; i++) {
    float c[4] = {};
    for (int k = 0; k < 4; k++)
      for (int j = 0; j < 4; j++)
        c[j] += A[(i * 4 + k) * batch + id] * b[k][j];
    for (int j = 0; j < 4; j++)
      C[(i * 4 + j) * batch + id] = c[j];
  }
}
