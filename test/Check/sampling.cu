// Large launches are sampled, and the next kernel's inputs stay meaningful.
//
// RUN: rm -rf %t && mkdir %t && cd %t && %planted %build %s -o app
// DEFINE: %{check} = not ptxfold-check --instructions 100000 -o -
// RUN: %{check} ./app > first && FileCheck %s < first
//
// The seed alone decides the sample.
// RUN: %{check} ./app | cmp first
// RUN: %{check} --seed 1 ./app | grep ^ran > other
// RUN: grep ^ran first | not cmp -s other
// RUN: %{check} --blocks 3 ./app | grep -E '^ran: 0 [0-9]+ 4095$'
//
// CHECK:      ran: 0 {{([0-9]+ ){6}4095$}}
// CHECK-NEXT: broken records: 0, lost values: 0
// CHECK:      1 1 8 of 4096 {{.*}} identical marks
// CHECK-NEXT: 1 1 8 of 4096 {{.*}} identical produces
// CHECK-NEXT: 1 1 {{.*}} different consumes
// CHECK-NEXT: the builds differ
// CHECK-NEXT: different wrongAtTheEnd
// CHECK-NEXT: block (63,15,3): the builds differ
// CHECK-NEXT: skipped idle
// CHECK-NEXT: skipped: no block of a launch's sample wrote anything
// CHECK-NEXT: identical slow{{$}}
// CHECK-NEXT: only 32 of its 1024 threads ran
// CHECK-NEXT: identical slowTogether
// CHECK-NEXT: skipped endless
// CHECK-NEXT: skipped: {{.*}} has not ended after 1000000 instructions
// CHECK-NEXT: 1001 {{1?[0-9][0-9]}} {{.*}} different repeated
// CHECK-NEXT: launch 1001
// CHECK:      Not every block ran

#include "../Time/Inputs/Buffers.h"

constexpr int Blocks = 4096, Threads = 32, Size = Blocks * Threads;

/// Its size is no power of two.
struct Record {
  int Tag, Index, Twice;
};

__device__ int threadNumber() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ void spin(volatile int *P, int Trips) {
  for (int I = 0; I < Trips; ++I)
    P[0] = I;
}

extern "C" {
__global__ void marks(int *Ran) { Ran[blockIdx.x] = 1; }

__global__ void produces(Record *Out, int *Given) {
  int I = threadNumber();
  Out[I] = {77, I, 2 * I};
  Given[I] += 0 * Out[I].Tag + 1;
}

/// It reads what no sampled block wrote, and is wrong only on real records.
__global__ void consumes(const Record *In, int *Out) {
  int I = threadNumber();
  Out[I] = In[(I + Size / 2 + 999) % Size].Tag * (1 + FromPTXFold);
}

__global__ void wrongAtTheEnd(int *P) {
  P[0] = FromPTXFold && blockIdx.x + blockIdx.y + blockIdx.z == 63 + 15 + 3;
}

__global__ void idle(int *P, int Never) {
  if (Never)
    P[0] = 1;
}

__global__ void slow(int *P) { spin(P + threadIdx.x, 100); }

__global__ void slowTogether(int *P) {
  __syncthreads();
  spin(P + threadIdx.x, 100);
}

__global__ void endless(int *P) { spin(P, 1 << 30); }
__global__ void repeated(int *P) { P[0] = FromPTXFold && blockDim.x == 2; }
}

template <typename T> T *allocate() {
  T *Buffer;
  expectSuccess(cudaMalloc(&Buffer, Size * sizeof(T)));
  return Buffer;
}

template <typename T> const T *download(const T *Buffer) {
  static T Values[Size];
  expectSuccess(cudaMemcpy(Values, Buffer, sizeof(Values), cudaMemcpyDefault));
  return Values;
}

int main() {
  int *Integers = allocate<int>(), *Given = allocate<int>();
  Record *Records = allocate<Record>();
  cudaMemset(Integers, 0, Size * sizeof(int));
  cudaMemset(Given, 1, Size * sizeof(int));

  marks<<<Blocks, Threads>>>(Integers);
  printf("ran:");
  const int *Values = download(Integers);
  for (int I = 0; I < Blocks; ++I)
    if (Values[I])
      printf(" %d", I);

  produces<<<Blocks, Threads>>>(Records, Given);
  int Broken = 0, Changed = 0;
  const Record *R = download(Records);
  Values = download(Given);
  for (int I = 0; I < Size; ++I) {
    Broken += R[I].Tag != 77 || R[I].Twice != 2 * R[I].Index;
    Changed += Values[I] != 0x01010101 && R[I].Index != I;
  }
  printf("\nbroken records: %d, lost values: %d\n", Broken, Changed);

  consumes<<<Blocks, Threads>>>(Records, Integers);
  wrongAtTheEnd<<<dim3(64, 16, 4), Threads>>>(Integers);
  idle<<<1 << 20, Threads>>>(Integers, 0);
  slow<<<1, 1024>>>(Integers);
  slowTogether<<<1, 1024>>>(Integers);
  endless<<<1, 1>>>(Integers);
  for (int I = 0; I < 1000; ++I)
    repeated<<<1, 1>>>(Integers);
  repeated<<<1, 2>>>(Integers);
}
