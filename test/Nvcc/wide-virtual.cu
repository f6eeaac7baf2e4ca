// A virtual call has its own copy of the function's type. Nothing else in this
// file has a width in doubt.
// RUN: %strict -arch=sm_90 -ptx %s -o %t.ptx
// RUN: ptxfold-run %t.ptx --kernel k | FileCheck %s

#include <cstdio>

struct Counter {
  __device__ virtual __int128 get() { return Value; }
  __int128 Value;
};

__device__ long high(Counter *C) { return C->get() >> 64; }

// CHECK: high 5
extern "C" __global__ void k() {
  Counter C;
  C.Value = __int128_t(5) << 64;
  printf("high %ld\n", high(&C));
}
