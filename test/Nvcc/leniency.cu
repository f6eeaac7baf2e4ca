// What nvcc accepts and clang's own CUDA front end does not.
//
// DEFINE: %{flags} = -w -arch=sm_90a --extended-lambda --expt-relaxed-constexpr \
// DEFINE:   -I %cutlass-include -ptx %s -o %t.ptx
// DEFINE: %{run} = ptxfold-run %t.ptx --kernel k --block 2 i32:0 | FileCheck %s
// REQUIRES: cutlass
// RUN: %strict %{flags} && %{run}
// RUN: FileCheck %s --check-prefix=PTX < %t.ptx
// RUN: %nvcc %{flags} && %{run}
// RUN: FileCheck %s --check-prefix=PTX < %t.ptx

#include <cstdio>
#include <cuda/barrier>
#include <cutlass/array.h>

struct Ray {
  float Origin, Direction;
  __host__ __device__ float at(float T) const;
};
float Ray::at(float T) const { return Origin + T * Direction; }

int lookUpOnHost(int Key);
#pragma nv_exec_check_disable
template <class T> __host__ __device__ T lookUp(T Key, bool OnHost) {
  return OnHost ? lookUpOnHost(Key) : Key + 1;
}

template <class T> struct Row {
  template <int N> static __device__ T at(const T *P) { return P[N]; }
};
template <class T> __device__ T withoutKeyword(const T *P) {
  return Row<T>::at<1>(P);
}

template <class Index, class Shape>
__device__ unsigned flatten(Index At, Shape Size) {
  return At.x + Size.x * At.y;
}

struct Tally {
  int Hits = 3;
};

extern "C" __global__ void k(int Zero) {
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> Ready;
  __shared__ Tally Tallies[2];
  if (threadIdx.x == 0)
    init(&Ready, blockDim.x);
  __syncthreads();
  unsigned Lane;
  asm("mov.u32 %0, %laneid;" : "=r"(Lane));
  Tallies[Lane].Hits = 10 + flatten(threadIdx, blockDim);
  Ready.arrive_and_wait();
  if (Lane)
    return;

#pragma unroll
  cutlass::Array<int, 4> Four;
  Four.fill(Zero + 6);
  // CHECK: 11 7 5 6
  printf("%d %g %d %d\n", Tallies[1].Hits, Ray{1, 3}.at(Zero + 2),
         lookUp(Zero + 4, false), withoutKeyword(Four.data()));
}

// nvcc adds a pointer to the closure of a __host__ __device__ lambda.
// PTX-DAG: .param .align 8 .b8 _Z4each{{.*}}UliE_{{.*}}_param_0[24]
// PTX-DAG: .param .align 8 .b8 _Z4each{{.*}}UliE0_{{.*}}_param_0[8]
template <class Body> __global__ void each(Body Run) { Run(threadIdx.x); }

void launch(float Factor, float *Values) {
  each<<<1, 1>>>([=] __host__ __device__(int I) { Values[I] *= Factor; });
  auto Clear = [=] __device__(int I) { Values[I] = 0; };
  static_assert(__nv_is_extended_device_lambda_closure_type(decltype(Clear)));
  each<<<1, 1>>>(Clear);
}
