//===- tensor_core.cu - Matrix products on the tensor cores ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// C = A B', with A of M by K and B of N by K in half precision. Sizes are
// multiples of the tiles.
//
//===----------------------------------------------------------------------===//

#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;
using FragmentA =
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using FragmentB =
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major>;
using FragmentC = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

// One warp computes 16 by 16 results, straight from global memory.
extern "C" __global__ void wmma_direct(const half *A, const half *B, float *C,
                                       int M, int N, int K) {
  int row = blockIdx.y * 16, col = blockIdx.x * 16;
  FragmentA a;
  FragmentB b;
  FragmentC c;
  wmma::fill_fragment(c, 0.0f);
  for (int k = 0; k < K; k += 16) {
    wmma::load_matrix_sync(a, A + row * K + k, K);
    wmma::load_matrix_sync(b, B + col * K + k, K);
    wmma::mma_sync(c, a, b, c);
  }
  wmma::store_matrix_sync(C + row * N + col, c, N, wmma::mem_row_major);
}

// Four warps compute 64 by 64 results from padded shared tiles.
extern "C" __global__ void __launch_bounds__(128)
    wmma_staged(const half *A, const half *B, float *C, int M, int N, int K) {
  constexpr int PITCH = 32 + 8;
  __shared__ __align__(32) half As[64][PITCH];
  __shared__ __align__(32) half Bs[64][PITCH];
  int warp = threadIdx.x / 32, wm = warp / 2 * 32, wn = warp % 2 * 32;
  int m0 = blockIdx.y * 64, n0 = blockIdx.x * 64;
  FragmentC c[2][2];
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++)
      wmma::fill_fragment(c[i][j], 0.0f);

  for (int k0 = 0; k0 < K; k0 += 32) {
    for (int chunk = threadIdx.x; chunk < 64 * 4; chunk += 128) {
      int row = chunk / 4, k = chunk % 4 * 8;
      *(int4 *)&As[row][k] = *(const int4 *)&A[(m0 + row) * K + k0 + k];
      *(int4 *)&Bs[row][k] = *(const int4 *)&B[(n0 + row) * K + k0 + k];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 32; k += 16) {
      FragmentA a[2];
      FragmentB b[2];
      for (int i = 0; i < 2; i++) {
        wmma::load_matrix_sync(a[i], &As[wm + i * 16][k], PITCH);
        wmma::load_matrix_sync(b[i], &Bs[wn + i * 16][k], PITCH);
      }
      for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
          wmma::mma_sync(c[i][j], a[i], b[j], c[i][j]);
    }
    __syncthreads();
  }
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++)
      wmma::store_matrix_sync(&C[(m0 + wm + i * 16) * N + n0 + wn + j * 16],
                              c[i][j], N, wmma::mem_row_major);
}

static __device__ unsigned shared_address(const void *p) {
  return (unsigned)__cvta_generic_to_shared(p);
}

static __device__ void copy_async(half *to, const half *from) {
  asm volatile(
      "cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(to)),
      "l"(from)
      : "memory");
}

static __device__ void load_matrices(unsigned (&r)[4], const half *row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
               : "r"(shared_address(row))
               : "memory");
}

static __device__ void mma(float (&c)[4], const unsigned (&a)[4], unsigned b0,
                           unsigned b1) {
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
               "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
               : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

// Rows of eight 16-byte chunks, permuted to avoid bank conflicts.
static __device__ int swizzle(int row, int chunk) {
  return row * 64 + (chunk ^ (row & 7)) * 8;
}

// Four warps compute 16 by 64 results each, with addresses in inline assembly.
extern "C" __global__ void __launch_bounds__(128)
    mma_swizzled(const half *A, const half *B, float *C, int M, int N, int K) {
  __shared__ __align__(128) half As[64 * 64];
  __shared__ __align__(128) half Bs[64 * 64];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  int m0 = blockIdx.y * 64, n0 = blockIdx.x * 64;
  float c[8][4] = {};
  for (int k0 = 0; k0 < K; k0 += 64) {
#pragma unroll
    for (int i = 0; i < 4; i++) {
      int row = i * 16 + threadIdx.x / 8, chunk = threadIdx.x % 8;
      copy_async(As + swizzle(row, chunk), A + (m0 + row) * K + k0 + chunk * 8);
      copy_async(Bs + swizzle(row, chunk), B + (n0 + row) * K + k0 + chunk * 8);
    }
    asm volatile("cp.async.wait_all;" ::: "memory");
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 4; k++) {
      unsigned a[4], b[4];
      load_matrices(a, As + swizzle(warp * 16 + lane % 16, k * 2 + lane / 16));
#pragma unroll
      for (int n = 0; n < 4; n++) {
        load_matrices(b, Bs + swizzle(n * 16 + lane % 16, k * 2 + lane / 16));
        mma(c[2 * n], a, b[0], b[2]);
        mma(c[2 * n + 1], a, b[1], b[3]);
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int n = 0; n < 8; n++) {
    int row = m0 + warp * 16 + lane / 4, col = n0 + n * 8 + lane % 4 * 2;
    *(float2 *)&C[row * N + col] = make_float2(c[n][0], c[n][1]);
    *(float2 *)&C[(row + 8) * N + col] = make_float2(c[n][2], c[n][3]);
  }
}
