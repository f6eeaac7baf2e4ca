// The threads of a block share what a restricted pointer points to. Each kernel
// leaves the sum of 1 to 32 in the last thread.
// REQUIRES: cuda
// DEFINE: %{compile} = clang++ %cuda-flags --cuda-gpu-arch=sm_90 \
// DEFINE:   --cuda-device-only -S %s
// DEFINE: %{run} = echo scan scan_in_helper barrier_in_helper barrier_in_call \
// DEFINE:   barrier_in_assembly scan_of_warp scan_in_lambda scan_of_shared \
// DEFINE:   read_in_helper read_in_call | xargs -n1 sh -c \
// DEFINE:   'head -c 256 /dev/zero > %t.bin && \
// DEFINE:    ptxfold-run %t.ptx --block 32 buf:%t.bin --kernel $0' \
// DEFINE:   | FileCheck %s --check-prefix=TOTAL --match-full-lines
// RUN: %{compile} -O1 -o %t.ptx
// RUN: %{run}
// RUN: %{compile} -O3 -o %t.ptx
// RUN: %{run}
// RUN: FileCheck %s --implicit-check-not=pragma < %t.ptx

// The same through the pipeline of link time, which inlines across files.
// RUN: %{compile} -O1 -fno-inline -emit-llvm -o - | sed 's/ noinline / /' \
// RUN:   | opt -passes='lto<O3>' | llc -mcpu=sm_90 -o %t.ptx
// RUN: %{run}

// TOTAL-COUNT-10: 528

#include <stdio.h>

#define SCAN(Sums, Wait)                                                       \
  int T = threadIdx.x;                                                         \
  Sums[T] = T + 1;                                                             \
  Wait;                                                                        \
  for (int Gap = 1; Gap < 32; Gap *= 2) {                                      \
    int Left = T >= Gap ? Sums[T - Gap] : 0;                                   \
    Wait;                                                                      \
    Sums[T] += Left;                                                           \
    Wait;                                                                      \
  }                                                                            \
  if (T == 31)                                                                 \
  printf("%d\n", Sums[T])

#define KERNEL extern "C" __global__ void

static __device__ void scanOf(int *__restrict__ Sums) {
  SCAN(Sums, __syncthreads());
}
static __device__ void waitInline() { __syncthreads(); }
static __device__ __noinline__ void waitInCall() { __syncthreads(); }

KERNEL scan(int *__restrict__ Sums) { SCAN(Sums, __syncthreads()); }
KERNEL scan_in_helper(int *Sums) { scanOf(Sums); }
KERNEL barrier_in_helper(int *__restrict__ Sums) { SCAN(Sums, waitInline()); }
KERNEL barrier_in_call(int *__restrict__ Sums) { SCAN(Sums, waitInCall()); }
KERNEL barrier_in_assembly(int *__restrict__ Sums) {
  SCAN(Sums, asm volatile("bar.sync 1, 32;"));
}
KERNEL scan_of_warp(int *__restrict__ Sums) { SCAN(Sums, __syncwarp()); }
KERNEL scan_in_lambda(int *__restrict__ Sums) {
  [&] { SCAN(Sums, __syncthreads()); }();
}
KERNEL scan_of_shared(int *) {
  __shared__ int Sums[32];
  scanOf(Sums);
}

// These helpers only read, but their callers write.
static __device__ int change(const int *__restrict__ Cell) {
  int Before = *Cell;
  __syncthreads();
  __syncthreads();
  return *Cell - Before;
}
static __device__ __noinline__ int after(const int *__restrict__ Cell) {
  int Before = *Cell;
  asm volatile("barrier.sync 1, 32;");
  asm volatile("barrier.sync 1, 32;");
  return *Cell - Before;
}
KERNEL read_in_helper(int *Cell) {
  if (threadIdx.x == 31) {
    printf("%d\n", change(Cell));
    return;
  }
  __syncthreads();
  atomicAdd(Cell, threadIdx.x + 1 + (threadIdx.x ? 0 : 32));
  __syncthreads();
}
KERNEL read_in_call(int *Cell) {
  if (threadIdx.x == 31) {
    printf("%d\n", after(Cell));
    return;
  }
  asm volatile("barrier.sync 1, 32;");
  atomicAdd(Cell, threadIdx.x + 1 + (threadIdx.x ? 0 : 32));
  asm volatile("barrier.sync 1, 32;");
}

// Between barriers the sum stays in a register, and the input is read once.
// CHECK-LABEL: .entry keeps_gain(
// CHECK-COUNT-2: ld.global.nc
// CHECK-NOT: st.global
// CHECK: st.global
// CHECK-NEXT: bar.sync
// CHECK-NOT: ld.global.nc
// CHECK: ld.global.u32
// CHECK-NOT: ld.global
// CHECK: ret;
KERNEL keeps_gain(int *__restrict__ Out, const int *__restrict__ In) {
  auto Input = [&](int N) { return In[N * 64]; };
  Out[threadIdx.x] = Input(0);
  Out[threadIdx.x] += Input(1);
  __syncthreads();
  Out[threadIdx.x] += Input(0);
}

// CHECK-LABEL: .entry across_fence(
// CHECK: st.global
// CHECK-NEXT: {{membar|fence}}
// CHECK: ld.global.u32
// CHECK: st.global
KERNEL across_fence(int *__restrict__ Cell) {
  *Cell = 1;
  __threadfence();
  *Cell += 2;
}
