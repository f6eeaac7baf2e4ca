// The host can name a static variable, even where the device's compilation does
// not see it do so.
// REQUIRES: cuda
// DEFINE: %{compile} = clang++ %cuda-flags --cuda-gpu-arch=sm_90 \
// DEFINE:   --cuda-device-only -O3 -S %s
// RUN: %{compile} -o %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %{compile} -emit-llvm -o - | opt -O3 | llc -mcpu=sm_90 | FileCheck %s
// RUN: ptxfold-nvcc --ptxfold-strict -arch=sm_90 -ptx %s -o %t.ptx
// RUN: FileCheck %s < %t.ptx

// CHECK-DAG: .const {{.*}} {{(_ZL7)?}}Weights[
// CHECK-DAG: .const {{.*}} {{(_ZL5)?}}Scale
// CHECK-DAG: .{{const|global}} {{.*}} {{(_ZL6)?}}Primes[
// CHECK-DAG: .{{const|global}} {{.*}} {{(_ZL7)?}}Squares[
// CHECK-DAG: .global {{.*}} {{(_ZL4)?}}Bias
// CHECK-DAG: .global {{.*}}{{_ZN.*}}6ResultE
static __constant__ float Weights[8] = {1, 2, 3, 4, 5, 6, 7, 8};
static __constant__ float Scale = 2;
__device__ const int Primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
__device__ const int Squares[8] = {0, 1, 4, 9, 16, 25, 36, 49};
static __device__ int Bias = 3;
namespace {
__device__ int Result;
}

// CHECK-LABEL: .entry reads_constants(
// CHECK-COUNT-3: ld.const
extern "C" __global__ void reads_constants(float *Data) {
  Data[threadIdx.x] *= Weights[threadIdx.x % 8] * Weights[2] * Scale;
}

// CHECK-LABEL: .entry reads_and_writes(
// CHECK: ld.global
// CHECK: st.global
extern "C" __global__ void reads_and_writes() { Result = Bias; }

extern "C" __global__ void reads_tables(int *Out) {
  Out[threadIdx.x] = Primes[threadIdx.x % 8] + Squares[threadIdx.x % 8];
}

#ifndef __CUDA_ARCH__
void exchange(void *Buffer) {
  cudaMemcpyToSymbol(Weights, Buffer, sizeof Weights);
  cudaMemcpyToSymbol(Scale, Buffer, sizeof Scale);
  cudaMemcpyToSymbol(Bias, Buffer, sizeof Bias);
  cudaMemcpyFromSymbol(Buffer, Primes, sizeof Primes);
  cudaMemcpyFromSymbol(Buffer, Squares, sizeof Squares);
  cudaMemcpyFromSymbol(Buffer, Result, sizeof Result);
}
#endif
