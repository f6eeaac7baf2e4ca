// nvlink keeps a twin, and only the host code of a file gets any.
// REQUIRES: cuda
// RUN: ptxfold-nvcc --ptxfold-strict -arch=sm_90 -rdc=true -c %s -o %t.o
// RUN: ptxfold-nvcc -arch=sm_90 -dlink -cubin %t.o -o %t.cubin
// RUN: llvm-readelf -S --wide %t.cubin | FileCheck %s --implicit-check-not=never
// CHECK-DAG: .text._Z6sharedPi
// CHECK-DAG: .text.__nv_static_{{.*}}3ownPi{{ }}
// CHECK-DAG: .text._Z15shared__merged4Pi
// CHECK-DAG: .text.__nv_static_{{.*}}3ownPi__merged4

// RUN: ptxfold-nvcc --ptxfold-no-twins -arch=sm_90 -c %s -o %t.o
// RUN: not grep -a __merged %t.o
// RUN: ptxfold-nvcc -arch=sm_90 -ptx %s -o - | not grep __merged

// The launcher's text survives preprocessing.
// RUN: clang++ %cuda-flags -O2 --cuda-gpu-arch=sm_90 -save-temps=obj -c %s -o %t.o
__global__ void shared(int *A) { ++A[blockIdx.x]; }
__global__ void never(int *A) { A[blockIdx.x] *= 3; }
static __global__ void own(int *A) { --A[blockIdx.x]; }

// Its name must not meet one of the generated code.
template <class T> __global__ void b(T *A) { A[blockIdx.x] += 2; }

void run(int *A, int N) {
  shared<<<N, 1>>>(A);
  b<<<N, 1>>>(A);
  own<<<N, 1>>>(A);
}
