// Kernels whose two builds differ on purpose. The arguments say which to run.

#include "Buffers.h"
#include <cstring>

__device__ int Flags[Count];

extern "C" {
__global__ void wrong(int *Unused, int *Values) {
  Values[threadIdx.x] += FromPTXFold && threadIdx.x == 9;
}

__global__ void wrongVariable() { Flags[2] = FromPTXFold; }

__global__ void rounded(float *Values) {
  Values[threadIdx.x] *= FromPTXFold ? 1.1000001F : 1.1F;
}

__global__ void far(float *Values) {
  Values[threadIdx.x] *= FromPTXFold ? 1.11F : 1.1F;
}

__global__ void slower(volatile int *Values) {
  for (int I = 0; I < (FromPTXFold ? 400 : 100); ++I)
    Values[threadIdx.x] = 7;
}

__global__ void faster(volatile int *Values) {
  for (int I = 0; I < (FromPTXFold ? 100 : 400); ++I)
    Values[threadIdx.x] = 7;
}

/// Only nvcc's build fails, so the program itself goes on.
__global__ void trapping(int *Values) {
  if (!FromPTXFold)
    __trap();
  Values[0] = 1;
}
}

int main(int Argc, char **Argv) {
  int *Integers = makeBuffer<int>();
  float *Floats = makeBuffer<float>();
  for (int I = 1; I < Argc; ++I) {
    auto Is = [&](const char *Name) { return !std::strcmp(Argv[I], Name); };
    if (Is("wrong"))
      wrong<<<1, Count>>>(nullptr, Integers);
    if (Is("wrongVariable"))
      wrongVariable<<<1, 1>>>();
    if (Is("rounded"))
      rounded<<<1, Count>>>(Floats);
    if (Is("far"))
      far<<<1, Count>>>(Floats);
    if (Is("slower"))
      slower<<<1, 4>>>(Integers);
    if (Is("faster"))
      faster<<<1, 4>>>(Integers);
    if (Is("trapping"))
      trapping<<<1, 1>>>(Integers);
  }
  expectSuccess(cudaDeviceSynchronize());
}
