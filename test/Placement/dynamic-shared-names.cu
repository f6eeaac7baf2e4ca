// All extern __shared__ arrays are one, whatever their names and types.
// REQUIRES: cuda
// DEFINE: %{run} = ptxfold-run %t.ptx --kernel k --shared 64 i32:5 | FileCheck %s
// RUN: clang++ %cuda-flags --cuda-gpu-arch=sm_90 --cuda-device-only -O3 -S %s -o %t.ptx
// RUN: %{run}
// RUN: FileCheck %s --check-prefix=PTX < %t.ptx
// RUN: ptxfold-nvcc --ptxfold-strict -arch=sm_90 -ptx %s -o %t.ptx
// RUN: %{run}

// CHECK: value 6, through assembly 6
// PTX: .extern .shared .align 64 .b8 Keys[];
// PTX-NOT: Scratch
#include <stdio.h>

extern __shared__ int Keys[];
extern __shared__ __align__(64) unsigned Scratch[];
extern __shared__ int Named[];

extern "C" __global__ void k(int V) {
  Keys[threadIdx.x] = V;
  Named[threadIdx.x] = V + 2;
  Scratch[threadIdx.x] = V + 1;
  int Value = Keys[threadIdx.x], Read;
  asm volatile("ld.shared.u32 %0, [Named];" : "=r"(Read) : : "memory");
  printf("value %d, through assembly %d\n", Value, Read);
}
