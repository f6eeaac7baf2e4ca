// A loop that clears a word's set bits stays if it computes more than a count.
// REQUIRES: cuda
// RUN: clang++ %cuda-flags -O3 --cuda-gpu-arch=sm_90 --cuda-device-only -S %s \
// RUN:   -o %t.ptx
// RUN: ptxfold-run %t.ptx --kernel k u32:0x2c i32:5 | FileCheck %s
// CHECK: parity 1 total 15 highest 32
// RUN: ptxfold-run %t.ptx --kernel narrow_counters u32:255 i32:-1 | FileCheck %s --check-prefix=NARROW
// NARROW: 1801 129

#include <stdio.h>

__device__ bool parity(unsigned Word) {
  bool Odd = false;
  while (Word) {
    Odd = !Odd;
    Word &= Word - 1;
  }
  return Odd;
}

__device__ int total(unsigned Word, int Step) {
  int Sum = 0;
  for (; Word; Word &= Word - 1)
    Sum += Step;
  return Sum;
}

__device__ unsigned highest(unsigned Word) {
  unsigned Last = 0;
  for (; Word; Word &= Word - 1)
    Last = Word;
  return Last;
}

extern "C" __global__ void k(unsigned Word, int Step) {
  printf("parity %d total %d highest %u\n", parity(Word), total(Word, Step),
         highest(Word));
}

template <typename Count, typename Bits>
__device__ __noinline__ unsigned sumAndCount(Bits Word) {
  unsigned Sum = 0;
  Count N = 0;
  for (; Word; Word &= Word - 1, ++N)
    Sum += Word;
  return Sum + N;
}

// Neither count fits in its type as a signed number.
extern "C" __global__ void narrow_counters(unsigned Word, int Fill) {
  printf("%u %u\n", sumAndCount<unsigned _BitInt(4)>(Word),
         sumAndCount<unsigned char, unsigned __int128>(Fill));
}
