// What cannot be replayed safely is skipped with its reason, and still runs.
//
// RUN: rm -rf %t && mkdir %t && cd %t && %measure %stand-in %s -o app
// RUN: ./app > plain && ptxfold-time --time-limit 1 ./app 2> table | cmp plain
// RUN: grep -A1 ' skipped  ' table | grep -v '^--' | paste - - | FileCheck %s
// RUN: grep ' identical  ordinary' table
// RUN: grep -c ': 2 3 4 ' plain | grep -x 3
//
// CHECK-DAG: managed skipped: it uses managed memory
// CHECK-DAG: mapped skipped: it uses mapped host memory
// CHECK-DAG: behindTable skipped: it uses managed memory
// CHECK-DAG: peer skipped: it uses the memory of another GPU
// CHECK-DAG: captured skipped: it is launched from a graph
// CHECK-DAG: heap skipped: it uses the device's heap
// CHECK-DAG: waiting skipped: it uses mapped host memory

#include "Inputs/Buffers.h"

extern "C" {
__global__ void ordinary(int *P) { ++P[threadIdx.x]; }
__global__ void managed(int *P) { P[0] = 41; }
__global__ void mapped(int *P) { P[0] = 42; }
__global__ void behindTable(int **Table) { Table[0][1] = 43; }
__global__ void peer(int *P) { ++P[threadIdx.x]; }
__global__ void captured(int *P) { ++P[threadIdx.x]; }
__global__ void heap(int **Table) { Table[0] = (int *)malloc(4); }

/// It ends only after its launch has returned.
__global__ void waiting(volatile int *Flag) {
  while (*Flag != 1) {
  }
}
}

int main() {
  int *Plain = makeBuffer<int>(), *InGraph = makeBuffer<int>();
  int *Managed, *Mapped, **Table;
  expectSuccess(cudaMallocManaged(&Managed, 8));
  expectSuccess(cudaHostAlloc(&Mapped, 8, cudaHostAllocMapped));
  expectSuccess(cudaMalloc(&Table, sizeof(Managed)));
  upload(Table, &Managed, sizeof(Managed));
  expectSuccess(cudaSetDevice(1));
  int *Remote = makeBuffer<int>();
  expectSuccess(cudaSetDevice(0));

  managed<<<1, 1>>>(Managed);
  mapped<<<1, 1>>>(Mapped);
  behindTable<<<1, 1>>>(Table);
  peer<<<1, Count>>>(Remote);
  heap<<<1, 1>>>(Table);
  expectSuccess(cudaDeviceSynchronize());

  // Saving a launch in another stream must not ruin the capture.
  cudaStream_t Capturing, Other;
  cudaGraph_t Graph;
  cudaGraphExec_t Ready;
  expectSuccess(cudaStreamCreateWithFlags(&Capturing, cudaStreamNonBlocking));
  expectSuccess(cudaStreamCreateWithFlags(&Other, cudaStreamNonBlocking));
  expectSuccess(cudaStreamBeginCapture(Capturing, cudaStreamCaptureModeGlobal));
  captured<<<1, Count, 0, Capturing>>>(InGraph);
  ordinary<<<1, Count, 0, Other>>>(Plain);
  expectSuccess(cudaStreamEndCapture(Capturing, &Graph));
  expectSuccess(cudaGraphInstantiate(&Ready, Graph, 0));
  expectSuccess(cudaGraphLaunch(Ready, Capturing));

  Mapped[1] = 0;
  waiting<<<1, 1>>>(Mapped + 1);
  Mapped[1] = 1;

  printBuffer("plain", Plain);
  printBuffer("graph", InGraph);
  printBuffer("remote", Remote);
  std::printf("%d %d %d\n", Managed[0], Mapped[0], Managed[1]);
}
