// Which launches go to a twin. The second argument numbers them.
// REQUIRES: cuda, cuda13
// DEFINE: %{runtime} = clang++ -x c++ -c %S/Inputs/recorder.cu
// RUN: %{runtime} -I%cuda-path/include -I%cuda-path/targets/x86_64-linux/include -o %t.12.o
// RUN: %{runtime} -I%cuda13-path/include -I%cuda13-path/targets/x86_64-linux/include -o %t.13.o

// RUN: ptxfold-nvcc --ptxfold-strict --ptxfold-verbose -cudart=none %s %t.12.o -o %t \
// RUN:   -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90 \
// RUN:   -Xcompiler -Wall,-Wextra,-Werror,-Wno-comment,-flto 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %t | FileCheck %s -DDEFAULT=0
// RUN: env PTXFOLD_TWINS=0 %t | not grep __merged
// REMARK: the twin of 'plain' merges 4 blocks
// REMARK: no twin for 'newer': it has a volatile access

// RUN: env PTXFOLD_NVCC=%cuda13-path/bin/nvcc ptxfold-nvcc --ptxfold-strict \
// RUN:   -arch=sm_90 -default-stream per-thread -lineinfo -cudart=none %s %t.13.o -o %t
// RUN: %t | FileCheck %s -DDEFAULT=2

// RUN: clang++ %cuda-flags -O2 --cuda-gpu-arch=sm_80 --cuda-gpu-arch=sm_90 -Wall -Werror \
// RUN:   -gline-tables-only -fblocks -c %s -o %t.o
// RUN: %stock-clang %t.o %t.12.o -o %t && %t | FileCheck %s -DDEFAULT=0
// RUN: clang++ %cuda-flags --ptxfold-no-twins -O2 --cuda-gpu-arch=sm_90 -### %s 2>&1 \
// RUN:   | not grep -e -ptxfold-twins -e no-twins
#include <stdio.h>

__device__ __forceinline__ void step(int *A) {
  ++A[blockIdx.x * blockDim.x + threadIdx.x];
}

extern "C" __global__ void plain(int *A, int) { step(A); }

namespace pattern {
template <int N> __global__ void pattern(int *A, int) { step(A + N); }
} // namespace pattern

extern "C" __global__ void newer(int *A, int) {
  step(A);
#if __CUDA_ARCH__ == 900
  *(volatile int *)A = 1;
#endif
}

// CUPTI has such names, with any default stream.
enum { cudaStreamIsCapturing_ptsz_v10000 };

extern "C" void capture(cudaStream_t);

int main() {
  const int Many = 100001;
  // CHECK: {{^}}plain<<<(4095,1,1), 256, 0, [[DEFAULT]]>>>(1)
  plain<<<4095, 256>>>(0, 1);

  // An error that is still to be read stays.
  // CHECK-NEXT: {{^}}plain<<<(1,1,1), 2000,
  // CHECK-NEXT: asked: plain<<<(100001,1,1), 256, 0, [[DEFAULT]]>>>(3)
  // CHECK-NEXT: error 9
  plain<<<1, 2000>>>(0, 2);
  plain<<<Many, 256>>>(0, 3);
  printf("error %d\n", cudaGetLastError());

  // Three waves are 2,400 blocks of 256 threads, or 9,600 of 32.
  // CHECK-NEXT: asked: plain<<<(9596,1,1), 256, 0, [[DEFAULT]]>>>(4)
  // CHECK-NEXT: plain__merged4<<<(2400,1,1), 256, 0, [[DEFAULT]]>>>(5, 9597)
  // CHECK-NEXT: asked: plain<<<(38396,1,1), 32,
  // CHECK-NEXT: plain__merged4<<<(3,80,40), 32, 0, [[DEFAULT]]>>>(7, 9)
  // CHECK-NEXT: {{^}}plain<<<(3,1000,1000), 32,
  plain<<<9596, 256>>>(0, 4);
  plain<<<9597, 256>>>(0, 5);
  plain<<<38396, 32>>>(0, 6);
  plain<<<dim3(9, 80, 40), 32>>>(0, 7);
  plain<<<dim3(3, 1000, 1000), 32>>>(0, 8);

  // Only one of the two would accept these.
  // CHECK-NEXT: {{^}}plain<<<(2147483648,1,1), 256,
  // CHECK-NEXT: asked: plain<<<(100001,1,1), 1024,
  // CHECK-NEXT: plain__merged4<<<(25001,1,1), 256, 4096,
  // CHECK-NEXT: asked: plain<<<(100001,1,1), 256, 4096,
  // CHECK-NEXT: asked: plain<<<(100001,1,1), 256, 65536,
  plain<<<1U << 31, 256>>>(0, 9);
  plain<<<Many, 1024>>>(0, 10);
  plain<<<Many, 256, 4096>>>(0, 11);
  cudaFuncSetAttribute(plain, cudaFuncAttributeMaxDynamicSharedMemorySize, 16);
  plain<<<Many, 256, 4096>>>(0, 12);
  cudaFuncSetAttribute(plain, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       65536);
  plain<<<Many, 256, 65536>>>(0, 13);

  // CHECK-NEXT: plain__merged4<<<(25001,1,1), 256, 0, 64>>>(14, 100001)
  // CHECK-NEXT: asked: plain<<<(100001,1,1), 256, 0, 64>>>(15)
  // CHECK-NEXT: {{^}}plain<<<(100001,1,1), 256, 0, [[DEFAULT]]>>>(16)
  cudaStream_t Stream = (cudaStream_t)64;
  plain<<<Many, 256, 0, Stream>>>(0, 14);
  capture(Stream);
  plain<<<Many, 256, 0, Stream>>>(0, 15);
  int *Null = 0, Number = 16;
  void *Arguments[] = {&Null, &Number};
  cudaLaunchCooperativeKernel((void *)plain, Many, 256, Arguments, 0, 0);

  // CHECK-NEXT: _ZN7pattern16pattern__merged4ILi1EEEvPii<<<(25001,1,1),
  // CHECK-NEXT: asked: _ZN7pattern7patternILi2EEEvPii<<<(100001,1,1),
  // CHECK-NEXT: asked: _ZN7pattern7patternILi3EEEvPii<<<(100001,1,1),
  void (*volatile Pointer)(int *, int) = pattern::pattern<1>;
  Pointer<<<Many, 256>>>(0, 17);
  cudaFuncSetAttribute(pattern::pattern<2>,
                       cudaFuncAttributeRequiredClusterWidth, 2);
  pattern::pattern<2><<<Many, 256>>>(0, 18);
  cudaFuncSetAttribute(pattern::pattern<3>,
                       cudaFuncAttributePreferredSharedMemoryCarveout, 0);
  pattern::pattern<3><<<Many, 256>>>(0, 19);

  // One architecture has no twin.
  // CHECK-NEXT: {{^}}newer<<<(100001,1,1),
  newer<<<Many, 256>>>(0, 20);

  // CHECK-COUNT-3: asked: plain<<<(50000,1,1),
  // CHECK-NEXT: error 0
  for (int GPU = 1; GPU != 4; ++GPU) {
    cudaSetDevice(GPU);
    plain<<<50000, 256>>>(0, 21);
  }
  printf("error %d\n", cudaGetLastError());
}
