//===- Pitfalls.cpp - References for pitfalls/ ----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Inputs and expected results for the kernels in pitfalls/.
//
//===----------------------------------------------------------------------===//

#include "Trial.h"
#include "llvm/ADT/bit.h"
#include <complex>

using namespace ptxfold::harness;

#define PITFALL(Kernel) REFERENCE_IN("pitfalls", Kernel)

/// For kernels with one thread for each element.
static int threads(const Trial &T) { return T.size(512, 1 << 23); }

// loops.cu

PITFALL(accumulate_in_place) {
  int Rows = T.size(37, 1024), Columns = T.size(70, 16384);
  auto A = T.buffer<float>(Rows * Columns), X = T.buffer<float>(Rows),
       Y = T.buffer<float>(Columns);
  T.launch({blocks(Columns, 128)}, {128}, A, X, Y, Rows, Columns);
  for (int I : seq(Rows * Columns))
    Y[I % Columns] += A[I] * X[I / Columns];
}

PITFALL(bit_count) {
  int N = threads(T);
  auto Words = T.buffer<uint8_t>(8 * N, 0, 255);
  auto Bits = T.buffer<int>(N);
  llvm::fill(Words.take_front(8), 0);
  T.launch({blocks(N, 256)}, {256}, Words, Bits);
  llvm::fill(Bits, 0);
  for (int I : seq(8 * N))
    Bits[I / 8] += llvm::popcount(Words[I]);
}

PITFALL(const_sum) {
  int N = T.size(32, 1 << 20);
  auto Out = T.buffer<int>(N);
  T.launch({blocks(N, 256)}, {uint32_t(std::min(N, 256))}, Out);
  llvm::fill(Out, 3 + 1 + 4 + 1 + 5 + 9 + 2 + 6);
}

PITFALL(constant_step) {
  int Blocks = T.size(2, 256), N = T.size(9500, 1 << 16);
  auto In = T.buffer<double>(Blocks * N), Out = T.buffer<double>(Blocks * 256);
  T.launch({blocks(Blocks)}, {256}, In, Out, N);
  llvm::fill(Out, 0);
  for (int I : seq(Blocks * N))
    Out[I / N * 256 + I % N % 256] += In[I];
}

PITFALL(grid_stride) {
  int Threads = T.size(128, 1 << 16), N = T.size(2500, 1 << 25);
  auto In = T.buffer<float>(N), Out = T.buffer<float>(Threads);
  T.launch({blocks(Threads, 64)}, {64}, In, Out, N);
  llvm::fill(Out, 0);
  for (int I : seq(N))
    Out[I % Threads] += In[I];
}

PITFALL(known_count) {
  int Columns = T.size(32, 16384);
  auto In = T.buffer<int>(2047 * 1024 + Columns), Out = T.buffer<int>(Columns);
  T.launch({blocks(Columns, 32)}, {32}, In, Out);
  llvm::fill(Out, 0);
  for (int Row : seq(2048))
    for (int Column : seq(Columns))
      Out[Column] += In[Row * 1024 + Column];
}

PITFALL(invariant_branch) {
  int W = T.size(32, 2048), H = T.size(20, 1024), Reach = T.size(19, 48);
  auto In = T.buffer<float>(W * H), Out = T.buffer<float>(W * H);
  uint32_t Block = std::min(W, 256);
  T.launch({blocks(W, Block), blocks(H)}, {Block}, In, Out, W, H, Reach,
           /*vertical=*/1, /*clamp=*/0);
  llvm::fill(Out, 0);
  for (int Y : seq(H))
    for (int D : seq(1, Reach + 1))
      for (int X : seq(W))
        Out[Y * W + X] += In[(Y + D) % H * W + X];
}

PITFALL(lost_stride) {
  int Slabs = T.size(8, 512), N = T.size(21, 128), M = T.size(32, 256);
  auto In = T.buffer<float>(Slabs * N * M), Out = T.buffer<float>(Slabs * M);
  T.launch({blocks(Slabs * M, 256)}, {256}, In, Out, N, M);
  llvm::fill(Out, 0);
  for (int I : seq(Slabs * N * M))
    Out[I / (N * M) * M + I % M] += In[I];
}

PITFALL(signed_index) {
  int Batches = T.size(3, 512), Heads = T.size(2, 64),
      Size = Batches * Heads * 512;
  auto In = T.buffer<float>(Size), Out = T.buffer<float>(Size / 16);
  T.launch({blocks(Batches), blocks(Heads)}, {32}, In, Out, Heads * 512, 512);
  llvm::fill(Out, 0);
  for (int I : seq(Size))
    Out[I / 512 * 32 + I % 32] += In[I];
}

PITFALL(tile_copy) {
  int Tiles = T.size(2, 4096);
  auto In = T.buffer<float>(Tiles * 4096), Out = T.buffer<float>(Tiles * 512);
  T.launch({blocks(Tiles)}, {32, 4}, In, Out);
  for (int I : seq(Tiles * 128))
    for (int Part : seq(4))
      Out[4 * I + Part] =
          In[4 * (I / 128 * 1024 + I % 32 * 32 + I % 128 / 32) + Part];
}

PITFALL(common_items) {
  int Lists = T.size(64, 1 << 17), N = T.size(12, 64);
  auto Items = T.buffer<int>((Lists + 1) * N, 0, 2 * N);
  auto Out = T.buffer<float>(Lists);
  auto List = [&](int I) { return Items.slice(I * N, N); };
  for (int I : seq(Lists + 1))
    llvm::sort(List(I));
  T.launch({blocks(Lists, 64)}, {64}, Items, Out, N);
  for (int I : seq(Lists)) {
    std::vector<int> Common;
    std::set_intersection(List(I).begin(), List(I).end(), List(I + 1).begin(),
                          List(I + 1).end(), std::back_inserter(Common));
    Out[I] = 0;
    for (int Item : Common)
      Out[I] += std::sqrt(float(Item));
  }
}

PITFALL(half_sum) {
  int Rows = T.size(21, 1024), Columns = T.size(64, 1 << 15);
  auto Values = T.buffer<float>(Rows * Columns), Out = T.buffer<float>(Columns);
  T.launch({blocks(Columns, 64)}, {64}, T.halves(Values), Out, Rows, Columns);
  llvm::fill(Out, 0);
  for (int I : seq(Rows * Columns))
    Out[I % Columns] += Values[I];
}

PITFALL(crowded_array) {
  int Threads = T.size(32, 1 << 16), N = T.size(2, 8);
  auto In = T.buffer<float>(Threads + N + 48),
       Out = T.buffer<float>(Threads * 48);
  T.launch({blocks(Threads, 32)}, {32}, In, Out, N);
  llvm::fill(Out, 0);
  for (int I : seq(Threads * 48))
    for (float X : In.slice(I / 48 + I % 48, N))
      for (float Weight : In.slice(I / 48, 44))
        Out[I] = std::max(Out[I], X * Weight);
}

// memory.cu

template <size_t Count> static std::array<float, Count> randomFloats(Trial &T) {
  std::array<float, Count> Values;
  for (float &Value : Values)
    Value = T.random(1, 100);
  return Values;
}

PITFALL(byval_indexed) {
  int N = threads(T);
  auto Levels = randomFloats<24>(T);
  auto Codes = T.buffer<int>(N, 0, 23);
  auto Out = T.buffer<float>(N);
  T.launch({blocks(N, 256)}, {256}, Levels, Codes, Out);
  for (int I : seq(N))
    Out[I] = Levels[Codes[I]];
}

PITFALL(byval_summed) {
  auto Weights = randomFloats<12>(T);
  auto Out = T.buffer<float>(threads(T));
  T.launch({blocks(Out.size(), 256)}, {256}, Weights, Out);
  llvm::fill(Out, llvm::sum_of(Weights));
}

PITFALL(cas_fence) {
  int N = threads(T);
  auto Slots = T.buffer<int>(N, -1, 0), Old = T.buffer<int>(N);
  T.launch({blocks(N, 256)}, {256}, Slots, Old);
  for (int I : seq(N)) {
    Old[I] = Slots[I];
    if (Slots[I] == -1)
      Slots[I] = I;
  }
}

PITFALL(choose_between_views) {
  struct View {
    int64_t First, Rows, Pitch;
  };
  int Rows = T.size(4, 1 << 15);
  View Left{0, Rows, 130}, Right{Left.Rows * Left.Pitch, Rows - 1, 128};
  auto Data = T.buffer<float>(Right.First + Rows * Right.Pitch);
  T.launch({blocks(Rows)}, {256}, Data, Left, Right, 99.0F);
  for (const View &W : {Left, Right})
    for (int64_t Row : seq(W.Rows))
      llvm::fill(Data.slice(W.First + Row * W.Pitch, 128), 99);
}

PITFALL(const_table) {
  const float Weights[64] = {1, 2, 3, 5, 8, 13, 21, 34};
  auto Data = T.buffer<float>(threads(T));
  T.launch({blocks(Data.size(), 256)}, {256}, Data);
  for (size_t I : seq(Data.size()))
    Data[I] *= Weights[I % 64];
}

PITFALL(merged_spaces) {
  int N = T.size(512, 1 << 21), Taps = 37;
  auto In = T.buffer<float>(N + Taps), Out = T.buffer<float>(N);
  T.launch({blocks(N, 256)}, {256}, In, Out, Taps);
  for (int I : seq(N))
    Out[I] = llvm::sum_of(In.slice(I, Taps));
}

static void stir(Buffer<uint32_t> Words) {
  for (int I : seq(24 * 16))
    Words[I % 16] = llvm::rotl(Words[I % 16] + Words[(I + 5) % 16], 7) ^
                    Words[(I + 11) % 16];
}

PITFALL(outlined_helper) {
  int N = T.size(64, 1 << 19);
  uint32_t Salt = 0x9e3779b9;
  auto States = T.buffer<uint32_t>(16 * N, 0, 1 << 30);
  T.launch({blocks(N, 64)}, {64}, States, Salt);
  for (int I : seq(N)) {
    Buffer<uint32_t> Words = States.slice(16 * I, 16);
    stir(Words);
    Words[0] ^= Salt;
    stir(Words);
  }
}

PITFALL(restrict_in_functor) {
  int N = threads(T);
  auto A = T.buffer<float>(N), B = T.buffer<float>(N),
       C = T.buffer<float>(2 * N);
  T.launch({blocks(N, 256)}, {256}, A, B, C);
  for (int I : seq(N)) {
    C[2 * I] = A[I] + B[I];
    C[2 * I + 1] = A[I] * B[I];
  }
}

PITFALL(split_pair) {
  int N = threads(T);
  auto Points = T.buffer<float>(2 * N), Out = T.buffer<float>(N);
  T.launch({blocks(N, 256)}, {256}, Points, Out, 0.5F);
  for (int I : seq(N))
    Out[I] = Points[2 * I + 1] > 0.5F ? Points[2 * I] / Points[2 * I + 1] : 0;
}

PITFALL(local_table) {
  const int Days[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  auto Months = T.buffer<int>(threads(T), 0, 11);
  T.launch({blocks(Months.size(), 256)}, {256}, Months);
  for (int &Month : Months)
    Month = Days[Month];
}

PITFALL(outlined_body) {
  int N = T.size(64, 1 << 19);
  auto States = T.buffer<uint32_t>(16 * N, 0, 1 << 30);
  T.launch({blocks(N, 64)}, {64}, States);
  for (int I : seq(N))
    stir(States.slice(16 * I, 16));
}

PITFALL(written_parameter) {
  int Blocks = T.size(6, 1 << 15);
  std::array<int64_t, 3> Usual = {0, 7, 512};
  auto Others = T.buffer<int64_t>(3 * Blocks, 0, 1);
  for (int I : seq(Blocks))
    Others[3 * I + 2] = Usual[2];
  auto Data = T.buffer<float>(512 * Blocks);
  T.launch({blocks(Blocks)}, {256}, Usual, Others, Data);
  for (int I : seq(Blocks)) {
    const int64_t *View = Others[3 * I + 1] ? &Others[3 * I] : Usual.data();
    llvm::fill(Data.slice(View[0] + I * View[2], 256), View[1]);
  }
}

PITFALL(restrict_in_helper) {
  int N = threads(T);
  auto In = T.buffer<float>(N), Out = T.buffer<float>(N);
  T.launch({blocks(N, 256)}, {256}, In, Out);
  for (int I : seq(N))
    Out[I] = 2 * In[I];
}

PITFALL(assumed_global) {
  const float Bins[256] = {2, 7, 1, 8};
  auto Out = T.buffer<float>(threads(T));
  T.launch({blocks(Out.size(), 256)}, {256}, Out);
  for (size_t I : seq(Out.size()))
    Out[I] = Bins[I % 256];
}

// arithmetic.cu

PITFALL(absolute) {
  int N = threads(T);
  auto A = T.buffer<int>(N + 32), Out = T.buffer<int>(N);
  T.launch({blocks(N, 256)}, {256}, A, Out, 3, -2);
  for (int I : seq(N))
    Out[I] = std::abs(A[I] - 3) + std::abs(A[I + 32] + 2);
}

PITFALL(packed_bytes) {
  int N = threads(T);
  auto A = T.buffer<int8_t>(4 * N, -128, 127),
       B = T.buffer<int8_t>(4 * N, -128, 127), Out = T.buffer<int8_t>(4 * N);
  T.launch({blocks(N, 256)}, {256}, A, B, Out);
  for (int I : seq(4 * N))
    Out[I] = std::max(A[I], B[I]);
}

PITFALL(promoted_trig) {
  const int Order[8] = {3, 6, 1, 4, 7, 2, 5, 8};
  int Blocks = T.size(2, 8192);
  auto Data = T.buffer<double>(Blocks * 1024);
  T.launch({blocks(Blocks)}, {64}, Data);
  std::vector<double> Before = Data.vec();
  for (int I : seq(Blocks * 512)) {
    int Thread = I % 64, Row = I / 64 % 8, To = I + 64 * (7 - 2 * Row);
    std::complex<double> Turned =
        std::complex(Before[2 * I], Before[2 * I + 1]) *
        std::polar(1.0, 0.01 * Order[Row] * (Thread + (Thread >> 1)));
    Data[2 * To] = Turned.real();
    Data[2 * To + 1] = Turned.imag();
  }
}

PITFALL(repeated_math) {
  int N = T.size(512, 1 << 22);
  double Angle = 0.7;
  auto U = T.buffer<double>(N), V = T.buffer<double>(N);
  T.launch({blocks(N, 256)}, {256}, U, V, Angle);
  for (int I : seq(N)) {
    std::complex<double> Turned =
        std::complex(U[I], V[I]) * std::polar(1.0, Angle);
    U[I] = Turned.real();
    V[I] = Turned.imag() / 4096;
  }
}

PITFALL(guarded_division) {
  int N = threads(T);
  auto A = T.buffer<float>(N), B = T.buffer<float>(N),
       Out = T.buffer<float>(2 * N);
  T.launch({blocks(N, 256)}, {256}, A, B, Out);
  for (int I : seq(N)) {
    float X = A[I], Y = B[I];
    float Ratio = Out[2 * I + 1] =
        Y == 0 ? 0 : (X * X * X + 3 * Y * Y * X + Y) / (X * X * X * X + Y * Y);
    if (Ratio > 1)
      Out[2 * I] = std::sqrt(Ratio);
  }
}

PITFALL(lost_neighbors) {
  int Rows = T.size(2, 8192);
  auto In = T.buffer<float>((Rows + 2) * 1000),
       Out = T.buffer<float>((Rows + 2) * 1000);
  T.launch({8, blocks(Rows, 2)}, {125, 2}, In, Out);
  for (int I : seq(1000, (Rows + 1) * 1000))
    Out[I] = In[I - 1000] + In[I] + In[I + 1000];
}
