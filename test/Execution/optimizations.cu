// The values that the passes of docs/optimizations.md compute in other ways.
//
// RUN: %execute %s %t

#include "Inputs/Harness.h"

#ifdef __CUDACC__
#define BOTH __device__
#else
#define BOTH static
#endif

constexpr int Results = 4;

BOTH void compute(uint64_t Word, const int *Table, int Far, int Near,
                  int *Out) {
  int Up = 0, Down = 100;
  for (uint64_t W = Word; W; W &= W - 1)
    ++Up;
  unsigned W = Word;
  do
    Down -= 3;
  while (W &= W - 1);
  Out[0] = Up;
  Out[1] = Down;

  // Far + Near overflows, though no sum of the source does.
  int Sum = 0;
  for (int I = 1; I < 5; ++I)
    Sum += Table[Far - I * 8 + Near - Far + 32];
  Out[2] = Sum;
}

#ifdef __CUDACC__

KERNEL sweep(const uint64_t *Words, const int *Table, int Far, int *Out) {
  int T = threadIdx.x;
  compute(Words[T], Table, Far, T % 8, Out + T * Results);
  int4 Fields = reinterpret_cast<const int4 *>(Table)[T % 8];
  if (Fields.z & 1)
    Out[T * Results + 3] = Fields.x / (Fields.y | 1) - Fields.w;
}

#else

REFERENCE(sweep) {
  std::vector<uint64_t> Words = {0, ~0ULL};
  for (int Bit = 1; Bit < 64; ++Bit)
    Words.insert(Words.end(), {1ULL << Bit, 0x9e3779b97f4a7c15 >> Bit});
  std::vector<int> Table;
  for (int I : seq(32))
    Table.push_back(I * I * 37 % 101);
  int Far = 0x7fffffff;
  auto WordsThere = T.copy(Words);
  auto TableThere = T.copy(Table);
  auto Out = T.copy(std::vector<int>(Words.size() * Results));
  T.launch({1}, {128}, WordsThere, TableThere, Far, Out);
  for (int I : seq(128)) {
    compute(Words[I], Table.data(), Far, I % 8, &Out[I * Results]);
    const int *Fields = &Table[I % 8 * 4];
    if (Fields[2] & 1)
      Out[I * Results + 3] = Fields[0] / (Fields[1] | 1) - Fields[3];
  }
}

#endif
