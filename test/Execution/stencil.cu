// Neighbors at constant and at run-time distances, before and after an
// element.
//
// RUN: %execute %s %t

#include "Inputs/Harness.h"

constexpr int Radius = 3, LineBlock = 64;

#ifdef __CUDACC__

__constant__ int Weights[2 * Radius + 1] = {1, -6, 15, -20, 14, -5, 2};

KERNEL line(int *Out, const int *In, int N) {
  __shared__ int Tile[LineBlock + 2 * Radius];
  int First = blockIdx.x * LineBlock - Radius;
  for (int I = threadIdx.x; I < LineBlock + 2 * Radius; I += LineBlock)
    Tile[I] = First + I >= 0 && First + I < N ? In[First + I] : 0;
  __syncthreads();
  int Center = threadIdx.x + Radius, Sum = 0;
  for (int D = -Radius; D <= Radius; ++D)
    Sum += Weights[D + Radius] * Tile[Center + D];
  if (First + Center < N)
    Out[First + Center] = Sum;
}

KERNEL volume(float *__restrict__ Out, const float *__restrict__ In, int NX,
              int NY, int NZ) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y;
  if (X < 1 || X >= NX - 1 || Y < 1 || Y >= NY - 1)
    return;
  for (int Z = 1; Z < NZ - 1; ++Z) {
    int I = (Z * NY + Y) * NX + X;
    Out[I] = In[I - 1] + 2 * In[I + 1] + 3 * In[I - NX] + 4 * In[I + NX] +
             5 * In[I - NX * NY] + 6 * In[I + NX * NY] - 7 * In[I];
  }
}

#else

REFERENCE(line) {
  constexpr int N = 300, Weights[] = {1, -6, 15, -20, 14, -5, 2};
  auto In = T.buffer<int>(N, -1000, 1000), Out = T.buffer<int>(N);
  T.launch({5}, {LineBlock}, Out, In, N);
  llvm::fill(Out, 0);
  for (int I : seq(N))
    for (int D = -Radius; D <= Radius; ++D)
      if (I + D >= 0 && I + D < N)
        Out[I] += Weights[D + Radius] * In[I + D];
}

REFERENCE(volume) {
  constexpr int NX = 21, NY = 13, NZ = 9;
  auto In = T.reals<float>(NX * NY * NZ, -1, 1),
       Out = T.buffer<float>(In.size());
  T.setTolerance(1e-5, 1);
  T.launch({3, 4}, {8, 4}, Out, In, NX, NY, NZ);
  auto At = [&](int X, int Y, int Z) { return In[(Z * NY + Y) * NX + X]; };
  for (int Z = 1; Z < NZ - 1; ++Z)
    for (int Y = 1; Y < NY - 1; ++Y)
      for (int X = 1; X < NX - 1; ++X)
        Out[(Z * NY + Y) * NX + X] = At(X - 1, Y, Z) + 2 * At(X + 1, Y, Z) +
                                     3 * At(X, Y - 1, Z) + 4 * At(X, Y + 1, Z) +
                                     5 * At(X, Y, Z - 1) + 6 * At(X, Y, Z + 1) -
                                     7 * At(X, Y, Z);
}

#endif
