//===- Reductions.cpp - References for reductions.cu ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Inputs and expected results for kernels/reductions.cu.
//
//===----------------------------------------------------------------------===//

#include "Trial.h"

using namespace ptxfold::harness;

REFERENCE(sum_tree) {
  int Blocks = T.size(3, 1024), Count = 1024 * T.size(11, 16384);
  auto In = T.buffer<int>(Count), Sums = T.buffer<int>(Blocks);
  T.setSharedBytes(256 * sizeof(int));
  T.launch({blocks(Blocks)}, {256}, In, Sums, Count);
  llvm::fill(Sums, 0);
  for (int I : seq(Count))
    Sums[I / 1024 % Blocks] += In[I];
}

REFERENCE(argmax_rows) {
  int Rows = T.size(6, 2048), Cols = T.size(5500, 8000);
  auto In = T.buffer<float>(Rows * Cols, 0, 2000);
  auto Places = T.buffer<int>(Rows);
  T.launch({blocks(Rows)}, {256}, In, Places, Cols);
  for (int R : seq(Rows)) {
    Buffer<float> Row = In.slice(R * Cols, Cols);
    Places[R] = max_element(Row) - Row.begin();
  }
}

REFERENCE(column_moments) {
  size_t Rows = T.size(31, 512), Cols = T.size(100, 32768);
  auto In = T.buffer<float>(Rows * Cols), Mean = T.buffer<float>(Cols),
       Variance = T.buffer<float>(Cols);
  T.launch({blocks(Cols, 256)}, {256}, In, Mean, Variance, Rows, Cols);
  llvm::fill(Mean, 0);
  llvm::fill(Variance, 0);
  for (size_t I : seq(Rows * Cols))
    Mean[I % Cols] += In[I] / Rows;
  for (size_t I : seq(Rows * Cols))
    Variance[I % Cols] += std::pow(In[I] - Mean[I % Cols], 2) / Rows;
}

static void scanSegments(Trial &T, int Length, bool Inclusive) {
  int Count = T.size(3 * Length, 1 << 24);
  auto In = T.buffer<int>(Count), Out = T.buffer<int>(Count);
  T.launch({blocks(Count, Length)}, {256}, In, Out);
  for (int I : seq(Count))
    if (I % Length == 0)
      Out[I] = Inclusive ? In[I] : 0;
    else
      Out[I] = Out[I - 1] + In[Inclusive ? I : I - 1];
}

REFERENCE(scan_tree) { scanSegments(T, 512, /*Inclusive=*/false); }
REFERENCE(scan_shuffle) { scanSegments(T, 2048, /*Inclusive=*/true); }

REFERENCE(histogram_rgb) {
  int Count = T.size(5000, 1 << 23);
  auto Pixels = T.buffer<uint8_t>(3 * Count, 0, 255);
  auto Bins = T.buffer<int>(3 * 256);
  T.launch({blocks(Count, 4096)}, {256}, Pixels, Bins, Count);
  for (int I : seq(3 * Count))
    ++Bins[I % 3 * 256 + Pixels[I]];
}
