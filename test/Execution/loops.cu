// The loops of docs/loops.md, as clang writes them, with every number of trips
// around the number of copies.
//
// RUN: %execute %s %t

#include "Inputs/Harness.h"

#ifdef __CUDACC__
#define BOTH __device__
#else
#define BOTH static
#endif

constexpr int Results = 4, Size = 256;

BOTH void compute(const int *In, int Thread, int Step, int Count, int Mode,
                  int *Out) {
  unsigned Strided = 0;
  for (int I = Thread; I < Count; I += Step)
    Strided = Strided * 3 + In[I];
  Out[0] = Strided;

  unsigned Switched = 0;
  for (int I = 0; I < Thread; ++I) {
    if (Mode & 1)
      Switched += In[Size - 1 - I] * I;
    else
      Switched ^= In[Mode & 2 ? I : 2 * I] + Switched / 2;
  }
  Out[1] = Switched;

  unsigned Nested = 0;
  for (int Row = 0; Row < Step; ++Row)
    for (int I = 0; I < Thread; ++I)
      Nested = Nested * 5 + In[Row + I];
  Out[2] = Nested;

  int Common = 0;
  for (int I = 0, J = 7; I < Thread && J < Count;) {
    if (In[I] % 4 == In[J] % 4)
      Common += In[In[I]], ++I, ++J;
    else if (In[I] < In[J])
      ++I;
    else
      ++J;
  }
  Out[3] = Common;
}

#ifdef __CUDACC__

KERNEL sweep(const int *In, int Count, int *Out) {
  int Block = blockIdx.x, Thread = threadIdx.x;
  compute(In, Thread, 1 + 2 * Block, Count + Block, Block,
          Out + (Block * 32 + Thread) * Results);
}

#else

REFERENCE(sweep) {
  std::vector<int> In;
  for (int I : seq(Size))
    In.push_back(I * I * 37 % 101);
  auto InThere = T.copy(In);
  int Count = 29;
  auto Out = T.copy(std::vector<int>(3 * 32 * Results));
  T.launch({3}, {32}, InThere, Count, Out);
  for (int Block : seq(3))
    for (int Thread : seq(32))
      compute(In.data(), Thread, 1 + 2 * Block, Count + Block, Block,
              &Out[(Block * 32 + Thread) * Results]);
}

#endif
