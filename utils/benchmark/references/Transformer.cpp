//===- Transformer.cpp - References for transformer.cu --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Inputs and expected results for kernels/transformer.cu.
//
//===----------------------------------------------------------------------===//

#include "Trial.h"

using namespace ptxfold::harness;

static double dot(Buffer<float> A, Buffer<float> B) {
  return std::inner_product(A.begin(), A.end(), B.begin(), 0.0);
}

static void applySoftmax(Buffer<float> Row) {
  float Top = *max_element(Row);
  for (float &Value : Row)
    Value = std::exp(Value - Top);
  double Sum = accumulate(Row, 0.0);
  for (float &Value : Row)
    Value /= Sum;
}

static void scaleToUnitMeanSquare(Buffer<float> Row) {
  double Root = std::sqrt(dot(Row, Row) / Row.size() + 1e-5);
  for (float &Value : Row)
    Value /= Root;
}

REFERENCE(softmax) {
  int Rows = T.size(8, 8192), Cols = T.size(333, 1024);
  auto In = T.buffer<float>(Rows * Cols, -3, 3),
       Out = T.buffer<float>(Rows * Cols, 0, 0);
  T.launch({blocks(Rows, 4)}, {32, 4}, In, Out, Cols);
  copy(In, Out.begin());
  for (int R : seq(Rows))
    applySoftmax(Out.slice(R * Cols, Cols));
}

REFERENCE(layer_norm) {
  int Rows = T.size(8, 8192), Cols = T.size(333, 1024);
  auto In = T.buffer<float>(Rows * Cols), Gain = T.buffer<float>(Cols),
       Bias = T.buffer<float>(Cols), Out = T.buffer<float>(Rows * Cols);
  T.launch({blocks(Rows, 4)}, {32, 4}, In, Gain, Bias, Out, Cols);
  for (int R : seq(Rows)) {
    Buffer<float> X = In.slice(R * Cols, Cols), Y = Out.slice(R * Cols, Cols);
    double Mean = accumulate(X, 0.0) / Cols;
    transform(X, Y.begin(), [&](float Value) { return Value - Mean; });
    scaleToUnitMeanSquare(Y);
    for (int C : seq(Cols))
      Y[C] = Y[C] * Gain[C] + Bias[C];
  }
}

REFERENCE(embed_rms_norm) {
  int Rows = T.size(8, 65536), Words = T.size(20, 8192), Cols = 256;
  auto Tokens = T.buffer<int>(Rows, 0, Words - 1);
  auto Table = T.buffer<float>(Words * Cols),
       Out = T.buffer<float>(Rows * Cols);
  T.launch({blocks(Rows, 4)}, {32, 4}, Tokens, T.halves(Table), Out);
  for (int R : seq(Rows)) {
    copy(Table.slice(Tokens[R] * Cols, Cols), &Out[R * Cols]);
    scaleToUnitMeanSquare(Out.slice(R * Cols, Cols));
  }
}

REFERENCE(rotary_embedding) {
  int Tokens = T.size(5, 4096), Heads = T.size(7, 32), Half = T.size(24, 64);
  auto Q = T.buffer<float>(Tokens * Heads * 2 * Half),
       Cos = T.buffer<float>(Tokens * Half),
       Sin = T.buffer<float>(Tokens * Half);
  T.launch({blocks(Tokens)}, {128}, Q, Cos, Sin, Heads, 2 * Half);
  for (int Head : seq(Tokens * Heads))
    for (int D : seq(Half)) {
      float &X = Q[Head * 2 * Half + D], &Y = (&X)[Half];
      int Angle = Head / Heads * Half + D;
      std::tie(X, Y) = std::pair(X * Cos[Angle] - Y * Sin[Angle],
                                 X * Sin[Angle] + Y * Cos[Angle]);
    }
}

REFERENCE(attention_tiled) {
  int Heads = T.size(2, 128), Tokens = T.size(64, 512), Dim = 16,
      Count = Heads * Tokens * Dim;
  auto Q = T.buffer<float>(Count, -1, 1), K = T.buffer<float>(Count, -1, 1),
       V = T.buffer<float>(Count), Out = T.buffer<float>(Count);
  T.launch({blocks(Tokens, 32), blocks(Heads)}, {32}, Q, K, V, Out, Tokens);
  llvm::fill(Out, 0);
  std::vector<float> Weights(Tokens);
  for (int Query : seq(Heads * Tokens)) {
    int First = Query / Tokens * Tokens;
    for (int Key : seq(Tokens))
      Weights[Key] =
          dot(Q.slice(Query * Dim, Dim), K.slice((First + Key) * Dim, Dim));
    applySoftmax(Weights);
    for (int I : seq(Tokens * Dim))
      Out[Query * Dim + I % Dim] += Weights[I / Dim] * V[First * Dim + I];
  }
}
