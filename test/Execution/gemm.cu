// C = A * B through tiles in shared memory and in registers, with ragged edges.
//
// RUN: %execute %s %t

#include "Inputs/Harness.h"

#ifdef __CUDACC__

constexpr int Tile = 32, Depth = 8, Threads = 8, PerThread = Tile / Threads;

KERNEL gemm(float *C, const float *A, const float *B, int M, int N, int K) {
  __shared__ float TileA[Tile][Depth + 1], TileB[Depth][Tile];
  int Top = blockIdx.y * Tile, Left = blockIdx.x * Tile;
  int Row = threadIdx.y * PerThread, Column = threadIdx.x * PerThread;
  float Sums[PerThread][PerThread] = {};
  for (int Start = 0; Start < K; Start += Depth) {
    for (int I = threadIdx.y * Threads + threadIdx.x; I < Tile * Depth;
         I += Threads * Threads) {
      int Y = Top + I / Depth, X = Start + I % Depth;
      TileA[I / Depth][I % Depth] = Y < M && X < K ? A[Y * K + X] : 0;
      Y = Start + I / Tile;
      X = Left + I % Tile;
      TileB[I / Tile][I % Tile] = Y < K && X < N ? B[Y * N + X] : 0;
    }
    __syncthreads();
    for (int D = 0; D < Depth; ++D)
      for (int Y = 0; Y < PerThread; ++Y)
        for (int X = 0; X < PerThread; ++X)
          Sums[Y][X] += TileA[Row + Y][D] * TileB[D][Column + X];
    __syncthreads();
  }
  for (int Y = 0; Y < PerThread; ++Y)
    for (int X = 0; X < PerThread; ++X)
      if (Top + Row + Y < M && Left + Column + X < N)
        C[(Top + Row + Y) * N + Left + Column + X] = Sums[Y][X];
}

#else

REFERENCE(gemm) {
  constexpr int M = 45, N = 70, K = 27;
  auto A = T.reals<float>(M * K, -1, 1), B = T.reals<float>(K * N, -1, 1),
       C = T.buffer<float>(M * N);
  T.setTolerance(1e-5, 1);
  T.launch({3, 2}, {8, 8}, C, A, B, M, N, K);
  for (int I : seq(M * N)) {
    double Sum = 0;
    for (int D : seq(K))
      Sum += double(A[I / N * K + D]) * B[D * N + I % N];
    C[I] = Sum;
  }
}

#endif
