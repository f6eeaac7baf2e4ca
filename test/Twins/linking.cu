// nvlink keeps a twin, and only the host code of a file gets any.
// REQUIRES: cuda
// RUN: ptxfold-nvcc --ptxfold-strict -arch=sm_90 -rdc=true -c %s -o %t.o
// RUN: ptxfold-nvcc -arch=sm_90 -dlink -cubin %t.o -o %t.cubin
// RUN: llvm-readelf -S --wide %t.cubin | FileCheck %s
// CHECK-DAG: .text._Z6sharedPi
// CHECK-DAG: .text.__nv_static_{{.*}}3ownPi{{ }}
// CHECK-DAG: .text._Z15shared__merged4Pi
// CHECK-DAG: .text.__nv_static_{{.*}}3ownPi__merged4

// RUN: ptxfold-nvcc --ptxfold-no-twins -arch=sm_90 -c %s -o %t.o
// RUN: not grep -a __merged %t.o
// RUN: ptxfold-nvcc -arch=sm_90 -ptx %s -o - | not grep __merged
__global__ void shared(int *A) { ++A[blockIdx.x]; }
static __global__ void own(int *A) { --A[blockIdx.x]; }

void run(int *A, int N) {
  shared<<<N, 1>>>(A);
  own<<<N, 1>>>(A);
}
