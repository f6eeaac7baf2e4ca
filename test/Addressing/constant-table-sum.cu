// ptxas unrolls these loops in full, and reads the table at fixed addresses.
// REQUIRES: cuda
// RUN: clang++ %cuda-flags --cuda-device-only --cuda-gpu-arch=sm_90 -O3 -c %s -o %t.cubin
// RUN: nvdisasm -c %t.cubin | FileCheck %s --implicit-check-not='c[0x3][R'
// CHECK: c[0x3][0xff0]

__constant__ int Levels[1024];

extern "C" __global__ void sum(int *Out) {
  int Total = 0;
  for (int Lane = 0; Lane < 4; ++Lane)
    for (int Row = 0; Row < 1024; Row += 4)
      Total += Levels[Row + Lane];
  Out[threadIdx.x] = Total;
}
