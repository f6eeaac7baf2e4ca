// A whole program for gpu-suite. An object from ptxfold-nvcc and one from nvcc
// call each other, and share a variable.
//
// RUN: rm -rf %t && mkdir %t
// RUN: %nvcc -arch=sm_80 -dc -DOTHER %s -o %t.other.o
// RUN: %strict -arch=sm_80 -dc %s -o %t.o
// RUN: %strict -arch=sm_80 -dlink %t.o %t.other.o -o %t.link.o
// RUN: %strict -arch=sm_80 %t.o %t.other.o %t.link.o --no-device-link -o %t/program
// RUN: ptxfold-nvcc --ptxfold-summary %t/program | grep '^1 of 1 kernels'

struct Span {
  short First;
  long Last;
};
extern __device__ int Step;
__device__ Span widen(Span S, char By);
__device__ long length(Span S);

#ifdef OTHER
__device__ int Step = 2;
__device__ Span widen(Span S, char By) {
  return {short(S.First - By), S.Last + length(S)};
}
#else
#include "../Inputs/Expect.h"

__managed__ int Result;
__device__ long length(Span S) { return (S.Last - S.First) * Step; }
static __global__ void measure(Span S) { Result = length(widen(S, 3)); }

int main() {
  measure<<<1, 1>>>({-1, 4});
  expectAfterLaunch(Result, 36);
}
#endif
