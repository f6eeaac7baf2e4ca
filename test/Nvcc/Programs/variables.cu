// A whole program for gpu-suite. The host and the device share each kind of
// variable, a structure and a lambda.
//
// RUN: rm -rf %t && mkdir %t
// RUN: %strict -arch=sm_80 --extended-lambda %s -o %t/program
// RUN: ptxfold-nvcc --ptxfold-summary %t/program | grep '^2 of 2 kernels'

#include "../Inputs/Expect.h"

static __constant__ int Weights[4];
static __device__ int Offset;
__device__ const int Squares[4] = {0, 1, 4, 9};
__managed__ int Total;

namespace {
struct Scale {
  char Shift;
  double Factor;
};

__global__ void weigh(Scale S) {
  extern __shared__ int4 Staged[];
  int I = threadIdx.x;
  reinterpret_cast<int *>(Staged)[I] = Weights[I] * Squares[I] + Offset;
  __syncthreads();
  int Sum = Staged->x + Staged->y + Staged->z + Staged->w;
  __nv_atomic_add(&Total, int(Sum * S.Factor) + S.Shift, __NV_ATOMIC_RELAXED,
                  __NV_THREAD_SCOPE_DEVICE);
}
} // namespace

template <typename F> __global__ void call(F Function) { Function(); }

int main() {
  const int Values[4] = {5, 6, 7, 8}, Ten = 10;
  expectSuccess(cudaMemcpyToSymbol(Weights, Values, sizeof(Values)));
  expectSuccess(cudaMemcpyToSymbol(Offset, &Ten, sizeof(Ten)));
  weigh<<<1, 4, sizeof(int4)>>>({3, 0.5});
  expectAfterLaunch(Total, 4 * ((6 + 28 + 72 + 40) / 2 + 3));

  int Minuend = 50, Subtrahend = 8;
  short Factor = 3;
  call<<<1, 1>>>([=] __device__() { Total = Factor * (Minuend - Subtrahend); });
  expectAfterLaunch(Total, 126);
}
