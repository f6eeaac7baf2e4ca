//===- DynamicProgramming.cpp - References for dynamic_programming.cu -----===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Inputs and expected results for kernels/dynamic_programming.cu.
//
//===----------------------------------------------------------------------===//

#include "Trial.h"
#include "llvm/ADT/StringExtras.h"

using namespace ptxfold::harness;

REFERENCE(edit_distance) {
  int Pairs = T.size(12, 32768);
  auto A = T.buffer<uint8_t>(32 * Pairs, 'a', 'd'),
       B = T.buffer<uint8_t>(32 * Pairs, 'a', 'd');
  auto Distances = T.buffer<int>(Pairs);
  T.launch({blocks(Pairs)}, {32}, A, B, Distances);
  for (int P : seq(Pairs))
    Distances[P] = llvm::toStringRef(A.slice(32 * P, 32))
                       .edit_distance(llvm::toStringRef(B.slice(32 * P, 32)));
}

REFERENCE(floyd_warshall) {
  int N = T.size(48, 2048), Round = 1;
  auto Distance = T.buffer<int>(N * N, 1, 999);
  T.launch({blocks(N, 16), blocks(N, 16)}, {16, 16}, Distance, N, Round);
  for (int I : seq(N))
    for (int J : seq(N))
      if (I / 16 != Round && J / 16 != Round)
        for (int K : seq(Round * 16, Round * 16 + 16))
          Distance[I * N + J] = std::min(
              Distance[I * N + J], Distance[I * N + K] + Distance[K * N + J]);
}

REFERENCE(seam_costs) {
  int Images = T.size(2, 512), Rows = T.size(13, 128), Cols = T.size(90, 256);
  auto Energy = T.buffer<int>(Images * Rows * Cols, 0, 99),
       Costs = T.buffer<int>(Images * Cols);
  T.launch({blocks(Images)}, {blocks(Cols)}, Energy, Costs, Rows);
  llvm::fill(Costs, 0);
  for (int Row : seq(Images * Rows)) {
    Buffer<int> Here = Costs.slice(Row / Rows * Cols, Cols);
    std::vector<int> Above = Here.vec();
    for (int X : seq(Cols))
      Here[X] = Energy[Row * Cols + X] +
                std::min({Above[std::max(X - 1, 0)], Above[X],
                          Above[std::min(X + 1, Cols - 1)]});
  }
}

REFERENCE(viterbi) {
  int Sequences = T.size(2, 1024), States = T.size(31, 64),
      Steps = T.size(7, 64), Symbols = 10;
  auto Transition = T.buffer<int>(States * States, -99, 0),
       Emission = T.buffer<int>(Symbols * States, -99, 0),
       Scores = T.buffer<int>(Sequences * States);
  auto Observed = T.buffer<uint8_t>(Sequences * Steps, 0, Symbols - 1);
  T.setSharedBytes(2 * States * sizeof(int));
  T.launch({blocks(Sequences)}, {blocks(States)}, Transition, Emission,
           Observed, Scores, States, Steps);
  llvm::fill(Scores, 0);
  for (int Step : seq(Sequences * Steps)) {
    Buffer<int> Now = Scores.slice(Step / Steps * States, States);
    std::vector<int> Before = Now.vec();
    llvm::fill(Now, INT_MIN);
    for (int From : seq(States))
      for (int To : seq(States))
        Now[To] =
            std::max(Now[To], Before[From] + Transition[From * States + To] +
                                  Emission[Observed[Step] * States + To]);
  }
}
