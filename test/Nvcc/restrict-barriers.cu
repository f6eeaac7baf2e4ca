// The threads of a block share what a restricted variable points to. Each
// kernel leaves the sum of 1 to 32 in the last thread.
// RUN: %strict -arch=sm_90 -ptx %s -o %t.ptx
// RUN: echo scan barrier_in_helper barrier_in_call barrier_in_assembly \
// RUN:   scan_of_warp scan_in_helper two_names | xargs -n1 sh -c \
// RUN:   'head -c 256 /dev/zero > %t.a && head -c 256 /dev/zero > %t.b && \
// RUN:    ptxfold-run %t.ptx --block 32 buf:%t.a buf:%t.b --kernel $0' \
// RUN:   | FileCheck %s --match-full-lines
// CHECK-COUNT-7: 528

// The interpreter would not notice a wrong read-only load.
// RUN: not grep -F .nc %t.ptx

#include <stdio.h>

// Log is there so that each variable has something to be apart from.
#define SCAN(From, To, Wait)                                                   \
  int T = threadIdx.x;                                                         \
  To[T] = T + 1;                                                               \
  Wait;                                                                        \
  for (int Gap = 1; Gap < 32; Gap *= 2) {                                      \
    int Left = T >= Gap ? From[T - Gap] : 0;                                   \
    Log[T] = Left;                                                             \
    Wait;                                                                      \
    To[T] += Left;                                                             \
    Wait;                                                                      \
  }                                                                            \
  Log[T] = From[T]

#define KERNEL(Name, ...)                                                      \
  extern "C" __global__ void Name(int *Array, int *Log) {                      \
    int *__restrict__ Sums = Array;                                            \
    __VA_ARGS__;                                                               \
    if (threadIdx.x == 31)                                                     \
      printf("%d\n", Log[31]);                                                 \
  }

static __device__ void waitInline() { __syncthreads(); }
static __device__ __noinline__ void waitInCall() { __syncthreads(); }
static __device__ void scanOf(int *Array, int *Log) {
  int *__restrict__ Sums = Array;
  SCAN(Sums, Sums, __syncthreads());
}

KERNEL(scan, SCAN(Sums, Sums, __syncthreads()))
KERNEL(barrier_in_helper, SCAN(Sums, Sums, waitInline()))
KERNEL(barrier_in_call, SCAN(Sums, Sums, waitInCall()))
KERNEL(barrier_in_assembly, SCAN(Sums, Sums, asm volatile("bar.sync 1, 32;")))
KERNEL(scan_of_warp, SCAN(Sums, Sums, __syncwarp()))
KERNEL(scan_in_helper, scanOf(Sums, Log))
KERNEL(two_names, const int *__restrict__ Old = Array;
       SCAN(Old, Sums, __syncthreads()))
