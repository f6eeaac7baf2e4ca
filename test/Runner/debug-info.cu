// Debug directives are skipped, and printf and assert work.
//
// REQUIRES: cuda
// RUN: %stock-clang %cuda-flags --cuda-device-only --cuda-gpu-arch=sm_80 \
// RUN:   -O0 -g -S %s -o - | %assemble > %t.ptx
// RUN: not ptxfold-run %t.ptx --kernel count --block 3 2>&1 | FileCheck %s

#include <assert.h>
#include <stdio.h>

extern "C" __global__ void count() {
  // CHECK: thread 0 of 3
  // CHECK-NEXT: thread 1 of 3
  // CHECK-NEXT: thread (2,0,0) {{.*}} assertion 'threadIdx.x < 2' failed
  // CHECK-SAME: at {{.*}}debug-info.cu:[[#@LINE+1]]
  assert(threadIdx.x < 2);
  printf("thread %u of %u\n", threadIdx.x, blockDim.x);
}
