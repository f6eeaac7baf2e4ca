// The values that come from moved tables, loaded pointers, split loads and
// shared divisions.
//
// RUN: %execute %s %t

#include "Inputs/Harness.h"

#ifdef __CUDACC__
#define BOTH __device__
#else
#define BOTH static
#endif

constexpr int Threads = 32, Results = 6;

BOTH const int Primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};

BOTH int daysIn(int Month) {
  short Days[6] = {};
  Days[0] = 31;
  Days[1] = -28;
  Days[3] = 300;
  Days[0] = 30;
  return Days[Month];
}

BOTH void compute(int T, int Divisor, const int *__restrict__ In,
                  int *__restrict__ Out) {
  Out[0] = Primes[T % 8] * daysIn(T % 6);
  if (In[T] & 1)
    Out[1] = (In[T] + 1000) / Divisor;
  double Missing = T & 2 ? __builtin_nan("") : T;
  Out[2] = (Missing > 20.5) | (In[T] * 0.5 > 20.5);
  if (In[T] & 1)
    Out[3] = (In[T] + 1000) / Divisor + 1;
}

#ifdef __CUDACC__

KERNEL gather(const int *In, int Divisor, int *Out) {
  extern __shared__ int Tile[];
  __shared__ const int *Rows[Threads];
  int T = threadIdx.x;
  compute(T, Divisor, In, Out + T * Results);
  Tile[T] = -In[T];
  Rows[T] = In + T;
  __syncthreads();
  Out[T * Results + 4] = (T & 4 ? Tile : In)[T ^ 1];
  Out[T * Results + 5] = *Rows[T ^ 2] + Tile[T & ~1] * Tile[T | 1];
}

#else

REFERENCE(gather) {
  std::vector<int> In;
  for (int I : seq(Threads))
    In.push_back(I * I * 37 % 101);
  int Divisor = 7;
  auto InThere = T.copy(In);
  auto Out = T.copy(std::vector<int>(Threads * Results));
  T.setSharedBytes(Threads * sizeof(int));
  T.launch({1}, {Threads}, InThere, Divisor, Out);
  for (int I : seq(Threads)) {
    compute(I, Divisor, In.data(), &Out[I * Results]);
    Out[I * Results + 4] = I & 4 ? -In[I ^ 1] : In[I ^ 1];
    Out[I * Results + 5] = In[I ^ 2] + In[I & ~1] * In[I | 1];
  }
}

#endif
