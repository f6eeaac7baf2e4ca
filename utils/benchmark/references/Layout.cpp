//===- Layout.cpp - References for layout.cu ------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Inputs and expected results for kernels/layout.cu.
//
//===----------------------------------------------------------------------===//

#include "Trial.h"

using namespace ptxfold::harness;

template <typename Size> static void transpose(Trial &T, Size Rows, Size Cols) {
  auto In = T.buffer<float>(Rows * Cols, 0, 999),
       Out = T.buffer<float>(Rows * Cols);
  T.launch({blocks(Cols, 32), blocks(Rows, 32)}, {32, 8}, In, Out, Rows, Cols);
  for (Size I : seq(Rows * Cols))
    Out[I % Cols * Rows + I / Cols] = In[I];
}

REFERENCE(transpose_padded) {
  transpose<int>(T, T.size(45, 4000), T.size(70, 4000));
}

REFERENCE(transpose_swizzled) {
  transpose<size_t>(T, T.size(64, 4096), T.size(96, 4096));
}

REFERENCE(nchw_to_nhwc) {
  int Channels = T.size(5, 64), Pixels = T.size(49, 3136),
      Image = Channels * Pixels;
  int64_t Count = Image * T.size(3, 32);
  auto In = T.buffer<float>(Count, 0, 999), Out = T.buffer<float>(Count);
  T.launch({blocks(Count, 256)}, {256}, In, Out, Count, Channels, Pixels);
  for (int I : seq<int>(Count))
    Out[I / Image * Image + I % Pixels * Channels + I % Image / Pixels] = In[I];
}

REFERENCE(gather_view) {
  int A = T.size(5, 128), B = T.size(7, 256), C = T.size(11, 256),
      Count = A * B * C;
  struct {
    int Rank, Size[4], Stride[4];
  } Reversed = {3, {A, B, C}, {B * C, C, 1}};
  auto In = T.buffer<float>(Count, 0, 999), Out = T.buffer<float>(Count);
  T.launch({blocks(Count, 256)}, {256}, In, Out, Reversed, Count);
  for (int I : seq(Count))
    Out[(I % C * B + I / C % B) * A + I / (B * C)] = In[I];
}

/// The floats of a particle.
enum { Position = 0, Velocity = 3, Mass = 6, Particle = 7 };

REFERENCE(advance_particles) {
  int Count = T.size(300, 1 << 21);
  auto All = T.buffer<float>(Count * Particle, 1, 9),
       Force = T.buffer<float>(Count * 3);
  T.launch({blocks(Count, 256)}, {128}, All, Force, Count, 0.25f);
  for (int I : seq(Count * 3)) {
    float *P = &All[I / 3 * Particle];
    P[Velocity + I % 3] += Force[I] / P[Mass] / 4;
    P[Position + I % 3] += P[Velocity + I % 3] / 4;
  }
}

REFERENCE(n_body) {
  int Count = T.size(128, 8192);
  auto All = T.buffer<float>(Count * Particle, 1, 30),
       Force = T.buffer<float>(Count * 3);
  T.setSharedBytes(64 * 4 * sizeof(float));
  T.launch({blocks(Count, 64)}, {64}, All, Force, Count);
  llvm::fill(Force, 0);
  for (int I : seq(Count))
    for (int J : seq(Count)) {
      float Delta[3], Square = 0.5f;
      for (int D : seq(3)) {
        Delta[D] = All[J * Particle + D] - All[I * Particle + D];
        Square += Delta[D] * Delta[D];
      }
      float Pull = All[J * Particle + Mass] / (Square * std::sqrt(Square));
      for (int D : seq(3))
        Force[3 * I + D] += Delta[D] * Pull;
    }
}
