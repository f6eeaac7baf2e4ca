//===- MatrixProducts.cpp - References for matrix products ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Inputs and expected results for kernels/gemm.cu and kernels/tensor_core.cu.
//
//===----------------------------------------------------------------------===//

#include "Trial.h"

using namespace ptxfold::harness;

/// Each block computes Tile by Tile results. Excess keeps the sizes from being
/// multiples of Tile.
static void multiply(Trial &T, uint32_t Tile, ptxfold::Dim3 Block,
                     int Excess = 0) {
  int M = T.size(2 * Tile, 1024) + Excess, N = T.size(3 * Tile, 1024) + Excess,
      K = T.size(48, 1024) + Excess;
  auto A = T.buffer<float>(M * K), B = T.buffer<float>(K * N),
       C = T.buffer<float>(M * N);
  T.launch({blocks(N, Tile), blocks(M, Tile)}, Block, A, B, C, M, N, K);
  llvm::fill(C, 0);
  for (int Row : seq(M))
    for (int Depth : seq(K))
      for (int Col : seq(N))
        C[Row * N + Col] += A[Row * K + Depth] * B[Depth * N + Col];
}

REFERENCE(gemm_naive) { multiply(T, 16, {16, 16}, T.size(3, 0)); }
REFERENCE(gemm_tiled) { multiply(T, 16, {16, 16}, T.size(3, 0)); }
REFERENCE(gemm_register_blocked) { multiply(T, 64, {64}); }
REFERENCE(gemm_double_buffered) { multiply(T, 64, {256}); }

REFERENCE(gemm_batched_small) {
  size_t Batch = T.size(100, 1 << 19);
  auto A = T.buffer<float>(16 * Batch), B = T.buffer<float>(16 * Batch),
       C = T.buffer<float>(16 * Batch);
  T.launch({blocks(Batch, 128)}, {128}, A, B, C, Batch);
  llvm::fill(C, 0);
  for (int Element : seq(16))
    for (int K : seq(4))
      for (size_t I : seq(Batch))
        C[Element * Batch + I] += A[(Element / 4 * 4 + K) * Batch + I] *
                                  B[(K * 4 + Element % 4) * Batch + I];
}

static void multiplyHalves(Trial &T, uint32_t Tile, uint32_t Threads) {
  int M = T.size(2 * Tile, 2048), N = T.size(3 * Tile, 2048),
      K = T.size(320, 512);
  auto A = T.buffer<float>(M * K), B = T.buffer<float>(N * K),
       C = T.buffer<float>(M * N);
  auto HalfA = T.halves(A), HalfB = T.halves(B);
  T.launch({blocks(N, Tile), blocks(M, Tile)}, {Threads}, HalfA, HalfB, C, M, N,
           K);
  for (int I : seq(M * N)) {
    Buffer<float> Row = A.slice(I / N * K, K);
    C[I] = std::inner_product(Row.begin(), Row.end(), &B[I % N * K], 0.0f);
  }
}

REFERENCE(wmma_direct) { multiplyHalves(T, 16, 32); }
REFERENCE(wmma_staged) { multiplyHalves(T, 64, 128); }
REFERENCE(mma_swizzled) { multiplyHalves(T, 64, 128); }
