//===- Triton.cpp - References for triton/ --------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Inputs and expected results for the kernels in triton/.
//
//===----------------------------------------------------------------------===//

#include "Trial.h"
#include "llvm/ADT/bit.h"

using namespace ptxfold::harness;

/// Each block sums 64 columns. On the CPU, only the first two blocks run.
static void sumColumns(Trial &T, int Rows, int Columns, int Matrices) {
  int Count = T.size(128, Matrices * Columns);
  auto In = T.buffer<uint16_t>(T.size(1, Matrices) * Rows * Columns, 0, 16);
  auto Sums = T.buffer<float>(Count);
  for (uint16_t &Value : In)
    Value = llvm::bit_cast<uint32_t>(float(Value - 8)) >> 16;
  T.setSharedBytes(1024);
  T.launch({blocks(Count, 64)}, {128}, In, Sums, Count, Rows, uint64_t(0),
           uint64_t(0));
  llvm::fill(Sums, 0);
  for (int Row : seq(Rows))
    for (int I : seq(Count))
      Sums[I] += llvm::bit_cast<float>(
          uint32_t(In[(I / Columns * Rows + Row) * Columns + I % Columns])
          << 16);
}

REFERENCE_IN("triton", column_sums_128) { sumColumns(T, 128, 3072, 64); }
REFERENCE_IN("triton", column_sums_512) { sumColumns(T, 512, 8192, 8); }
