// A device function can take a variable number of arguments.
//
// RUN: %strict -arch=sm_90 -ptx %s -o %t.ptx
// RUN: ptxfold-run %t.ptx --kernel k i32:3 | FileCheck %s

#include <cstdarg>
#include <cstdio>

__device__ double add(int Count, ...) {
  va_list List;
  va_start(List, Count);
  double Sum = va_arg(List, int);
  while (--Count)
    Sum += va_arg(List, double);
  va_end(List);
  return Sum;
}
__device__ double (*sum)(int, ...) = add;

// CHECK: sum 4.75 3.5
extern "C" __global__ void k(int N) {
  printf("sum %g %g\n", sum(3, N, 1.5F, 0.25), add(2, N, 0.5));
}
