//===- Images.cpp - References for images.cu ------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Inputs and expected results for kernels/images.cu.
//
//===----------------------------------------------------------------------===//

#include "Trial.h"

using namespace ptxfold::harness;

static constexpr float Binomial[] = {1, 8, 28, 56, 70, 56, 28, 8, 1};

REFERENCE(blur_rows) {
  int W = T.size(384, 4096), H = T.size(3, 2048);
  auto In = T.buffer<float>(W * H), Out = T.buffer<float>(W * H);
  T.launch({blocks(W, 128), blocks(H)}, {128}, In, Out, W);
  llvm::fill(Out, 0);
  for (int I : seq(W * H))
    for (int K : seq(-4, 5))
      if (int X = I % W + K; X >= 0 && X < W)
        Out[I] += Binomial[4 + K] / 256 * In[I + K];
}

REFERENCE(blur_columns) {
  int W = T.size(40, 4096), H = T.size(21, 2048), Radius = 3;
  auto In = T.buffer<float>(W * H), Out = T.buffer<float>(W * H);
  T.launch({blocks(W, 32), blocks(H, 8)}, {32, 8}, In, Out, W, H, Radius);
  for (int I : seq(Radius * W, (H - Radius) * W)) {
    Out[I] = 0;
    for (int K : seq(-Radius, Radius + 1))
      Out[I] += Binomial[4 + K] / 256 * In[I + K * W];
  }
}

REFERENCE(sharpen_5x5) {
  int W = T.size(41, 2048), H = T.size(19, 2048);
  auto In = T.buffer<float>(W * H), Out = T.buffer<float>(W * H);
  T.launch({blocks(W, 32), blocks(H, 8)}, {32, 8}, In, Out, W, H);
  constexpr float ByDistance[] = {17, -2, -1, 0, 0};
  llvm::fill(Out, 0);
  for (int I : seq(W * H))
    for (int Y : seq(std::max(I / W - 2, 0), std::min(I / W + 3, H)))
      for (int X : seq(std::max(I % W - 2, 0), std::min(I % W + 3, W)))
        Out[I] += ByDistance[abs(Y - I / W) + abs(X - I % W)] * In[Y * W + X];
}

REFERENCE(downsample_rgb) {
  int W = T.size(37, 2048), H = T.size(11, 2048);
  auto In = T.buffer<uint8_t>(12 * W * H, 0, 255),
       Out = T.buffer<uint8_t>(3 * W * H);
  T.launch({blocks(W, 32), blocks(H, 8)}, {32, 8}, In, Out, W, H);
  for (int I : seq(3 * W * H)) {
    int Pixel = I / 3, Sum = 2;
    for (int Y : {Pixel / W * 2, Pixel / W * 2 + 1})
      for (int X : {Pixel % W * 2, Pixel % W * 2 + 1})
        Sum += In[(Y * 2 * W + X) * 3 + I % 3];
    Out[I] = Sum / 4;
  }
}

REFERENCE(convolution_layer) {
  int Channels = T.size(5, 32), Filters = T.size(3, 64), W = T.size(20, 128),
      H = T.size(11, 128);
  int Plane = (W - 2) * (H - 2);
  auto In = T.buffer<float>(Channels * W * H),
       Weights = T.buffer<float>(Filters * Channels * 9),
       Out = T.buffer<float>(Filters * Plane);
  T.launch({blocks(W, 32), blocks(H, 4), blocks(Filters)}, {32, 4}, In, Weights,
           Out, Channels, H, W);
  for (int I : seq(Filters * Plane)) {
    int Corner = I % Plane / (W - 2) * W + I % (W - 2);
    float Sum = 0;
    for (int K : seq(Channels * 9))
      Sum += Weights[I / Plane * Channels * 9 + K] *
             In[Corner + K / 9 * W * H + K / 3 % 3 * W + K % 3];
    Out[I] = std::max(Sum, 0.0f);
  }
}

REFERENCE(max_pool) {
  int W = T.size(9, 128), H = T.size(7, 128), Count = W * H * T.size(6, 64),
      Window = T.size(5, 3);
  auto In = T.buffer<float>(Count * Window * Window, 0, 999),
       Out = T.buffer<float>(Count);
  T.launch({blocks(Count, 256)}, {128}, In, Out, Count, H, W, Window);
  llvm::fill(Out, 0);
  for (int I : seq<int>(In.size())) {
    int Row = I / (W * Window), Col = I % (W * Window);
    float &Best = Out[Row / Window * W + Col / Window];
    Best = std::max(Best, In[I]);
  }
}
