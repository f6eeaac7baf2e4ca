//===- Sparse.cpp - References for sparse.cu ------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Inputs and expected results for kernels/sparse.cu.
//
//===----------------------------------------------------------------------===//

#include "Trial.h"

using namespace ptxfold::harness;

namespace {

/// A random square pattern, with up to 40 sorted entries in each row.
struct Pattern {
  int Rows;
  Buffer<int> Starts, Columns;

  Pattern(Trial &T, int Rows) : Rows(Rows), Starts(T.buffer<int>(Rows + 1)) {
    Starts[0] = 0;
    for (int R : seq(Rows))
      Starts[R + 1] = Starts[R] + T.random(0, 40);
    Columns = T.buffer<int>(Starts.back());
    for (int R : seq(Rows)) {
      // Gaps of up to 3, starting near the diagonal.
      int Column = std::clamp(R - 60, 0, Rows - 121);
      for (int &Entry : row(R))
        Entry = Column += T.random(1, 3);
    }
  }

  Buffer<int> row(int R) const {
    return Columns.slice(Starts[R], Starts[R + 1] - Starts[R]);
  }
  auto entries(int R) const { return seq(Starts[R], Starts[R + 1]); }
};

} // namespace

/// Each entry is a dense block of Side by Side.
static void multiplyVector(Trial &T, int Side) {
  Pattern P(T, T.size(150, (1 << 19) / Side));
  auto Values = T.buffer<float>(P.Columns.size() * Side * Side),
       X = T.buffer<float>(P.Rows * Side), Y = T.buffer<float>(P.Rows * Side);
  T.launch({blocks(P.Rows, 128)}, {128}, P.Starts, P.Columns, Values, X, Y,
           P.Rows);
  llvm::fill(Y, 0);
  for (int R : seq(P.Rows))
    for (int E : P.entries(R))
      for (int K : seq(Side * Side))
        Y[R * Side + K / Side] +=
            Values[E * Side * Side + K] * X[P.Columns[E] * Side + K % Side];
}

REFERENCE(spmv_csr) { multiplyVector(T, 1); }
REFERENCE(spmv_blocked) { multiplyVector(T, 3); }

REFERENCE(spmv_ell) {
  int Rows = T.size(50, 1 << 18), Width = 31;
  auto Columns = T.buffer<int>(Rows * Width, -1, Rows - 1);
  auto Values = T.buffer<float>(Rows * Width), X = T.buffer<float>(Rows),
       Y = T.buffer<float>(Rows);
  T.launch({blocks(Rows, 128)}, {128}, Columns, Values, X, Y, Rows, Width);
  llvm::fill(Y, 0);
  for (int I : seq(Rows * Width))
    if (Columns[I] >= 0)
      Y[I % Rows] += Values[I] * X[Columns[I]];
}

REFERENCE(spmm) {
  Pattern P(T, T.size(130, 1 << 15));
  size_t Features = T.size(70, 128);
  auto Values = T.buffer<float>(P.Columns.size()),
       X = T.buffer<float>(P.Rows * Features),
       Y = T.buffer<float>(P.Rows * Features);
  T.launch({blocks(P.Rows)}, {64}, P.Starts, P.Columns, Values, X, Y, Features);
  llvm::fill(Y, 0);
  for (int R : seq(P.Rows))
    for (int E : P.entries(R))
      for (size_t F : seq(Features))
        Y[R * Features + F] += Values[E] * X[P.Columns[E] * Features + F];
}

REFERENCE(bfs_level) {
  Pattern P(T, T.size(300, 1 << 20));
  int Level = 2;
  auto Depth = T.buffer<int>(P.Rows, -30, Level);
  for (int &Known : Depth)
    Known = std::max(Known, -1);
  T.launch({blocks(P.Rows, 4)}, {128}, P.Starts, P.Columns, Depth, P.Rows,
           Level);
  for (int Vertex : seq(P.Rows))
    for (int Next : P.row(Vertex))
      if (Depth[Vertex] == Level && Depth[Next] == -1)
        Depth[Next] = Level + 1;
}

REFERENCE(count_triangles) {
  Pattern P(T, T.size(150, 1 << 17));
  auto Counts = T.buffer<int>(P.Rows);
  T.launch({blocks(P.Rows, 128)}, {128}, P.Starts, P.Columns, Counts, P.Rows);
  llvm::fill(Counts, 0);
  for (int U : seq(P.Rows))
    for (int V : P.row(U))
      for (int W : P.row(V))
        Counts[U] += binary_search(P.row(U), W);
}
