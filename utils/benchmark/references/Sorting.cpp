//===- Sorting.cpp - References for sorting.cu ----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Inputs and expected results for kernels/sorting.cu.
//
//===----------------------------------------------------------------------===//

#include "Trial.h"

using namespace ptxfold::harness;

REFERENCE(bitonic_sort) {
  int Count = 512 * T.size(2, 8192);
  auto Keys = T.buffer<int>(Count, 0, 1 << 20), Values = T.buffer<int>(Count);
  // The sort is not stable, so equal keys have equal values.
  auto SetValues = [&] {
    transform(Keys, Values.begin(), [](int Key) { return Key * 7 % 1000; });
  };
  SetValues();
  T.launch({blocks(Count, 512)}, {256}, Keys, Values);
  for (int First = 0; First < Count; First += 512)
    sort(Keys.slice(First, 512));
  SetValues();
}

REFERENCE(merge_path) {
  int N = T.size(701, 1 << 22);
  auto A = T.buffer<int>(N, 0, 4 * N), B = T.buffer<int>(N, 0, 4 * N),
       Out = T.buffer<int>(2 * N);
  sort(A);
  sort(B);
  T.launch({blocks(2 * N, 128 * 8)}, {128}, A, B, Out, N);
  std::merge(A.begin(), A.end(), B.begin(), B.end(), Out.begin());
}

REFERENCE(radix_pass) {
  int Length = T.size(23, 64), Count = Length * 64 * T.size(2, 1024), Shift = 4;
  auto In = T.buffer<int>(Count, 0, 1 << 20), Out = T.buffer<int>(Count);
  T.launch({blocks(Count, Length * 64)}, {64}, In, Out, Length, Shift);
  int *Next = Out.begin();
  for (int First = 0; First < Count; First += Length)
    for (int Digit : seq(16))
      Next = copy_if(In.slice(First, Length), Next,
                     [&](int Key) { return (Key >> Shift & 15) == Digit; });
}

REFERENCE(smallest_eight) {
  int Rows = T.size(41, 256), Cols = T.size(70, 32768);
  auto In = T.buffer<float>(Rows * Cols, 0, 999),
       Out = T.buffer<float>(8 * Cols);
  T.launch({blocks(Cols, 64)}, {64}, In, Out, Rows, Cols);
  std::vector<float> Column(Rows);
  for (int C : seq(Cols)) {
    for (int R : seq(Rows))
      Column[R] = In[R * Cols + C];
    llvm::sort(Column);
    for (int K : seq(8))
      Out[K * Cols + C] = Column[K];
  }
}
