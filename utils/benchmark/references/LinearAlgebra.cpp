//===- LinearAlgebra.cpp - References for linear_algebra.cu ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Inputs and expected results for kernels/linear_algebra.cu.
//
//===----------------------------------------------------------------------===//

#include "Trial.h"

using namespace ptxfold::harness;

REFERENCE(saxpy) {
  size_t N = T.size(3000, 1 << 24);
  auto X = T.buffer<float>(N), Y = T.buffer<float>(N);
  T.launch({blocks(N, 1024)}, {256}, N, 3.0f, X, Y);
  for (size_t I : seq(N))
    Y[I] += 3 * X[I];
}

REFERENCE(gemv) {
  int Rows = T.size(30, 4096), Cols = T.size(333, 4096);
  auto A = T.buffer<float>(Rows * Cols), X = T.buffer<float>(Cols),
       Y = T.buffer<float>(Rows);
  T.launch({blocks(Rows, 4)}, {32, 4}, A, X, Y, Rows, Cols);
  for (int R : seq(Rows))
    Y[R] = std::inner_product(X.begin(), X.end(), &A[R * Cols], 0.0f);
}

REFERENCE(gemv_transposed) {
  int Rows = T.size(39, 256), Cols = T.size(100, 32768);
  auto A = T.buffer<double>(Rows * Cols), X = T.buffer<double>(Rows),
       Y = T.buffer<double>(Cols);
  T.launch({blocks(Cols, 64)}, {64}, A, X, Y, Rows, Cols);
  llvm::fill(Y, 0);
  for (int I : seq(Rows * Cols))
    Y[I % Cols] += A[I] * X[I / Cols];
}

REFERENCE(lu_update) {
  int N = T.size(45, 4096), K = 3;
  auto A = T.buffer<float>(N * N, 1, 9);
  T.launch({blocks(N, 32), blocks(N, 8)}, {32, 8}, A, N, K);
  for (int I : seq(K + 1, N))
    for (int J : seq(K + 1, N))
      A[I * N + J] -= A[I * N + K] / A[K * N + K] * A[K * N + J];
}

REFERENCE(tridiagonal_solve) {
  int N = T.size(23, 128), Systems = T.size(50, 32768), Count = N * Systems;
  auto Lower = T.buffer<float>(Count),
       Diagonal = T.buffer<float>(Count, 20, 30),
       Upper = T.buffer<float>(Count), Right = T.buffer<float>(Count);
  T.launch({blocks(Systems, 64)}, {64}, Lower, Diagonal, Upper, Right, N,
           Systems);
  for (int I : seq(Count)) {
    float Pivot = Diagonal[I];
    if (I >= Systems) {
      Pivot -= Lower[I] * Upper[I - Systems];
      Right[I] -= Lower[I] * Right[I - Systems];
    }
    Upper[I] /= Pivot;
    Right[I] /= Pivot;
  }
  for (int I : reverse(seq(Count - Systems)))
    Right[I] -= Upper[I] * Right[I + Systems];
}

REFERENCE(pairwise_distances) {
  int N = T.size(27, 2048), Dims = T.size(23, 32);
  auto Points = T.buffer<float>(N * Dims), Out = T.buffer<float>(N * N);
  T.launch({blocks(N, 16), blocks(N, 16)}, {16, 16}, Points, Out, N, Dims);
  llvm::fill(Out, 0);
  for (int I : seq(N * N))
    for (int D : seq(Dims))
      Out[I] +=
          std::pow(Points[I / N * Dims + D] - Points[I % N * Dims + D], 2);
}
