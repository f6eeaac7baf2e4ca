// Checks for the programs that gpu-suite runs.

#include <cstdio>
#include <cstdlib>

inline void expectSuccess(cudaError_t Status) {
  if (Status == cudaSuccess)
    return;
  std::printf("CUDA error: %s\n", cudaGetErrorString(Status));
  std::exit(1);
}

inline void expectAfterLaunch(const int &Managed, int Expected) {
  expectSuccess(cudaGetLastError());
  expectSuccess(cudaDeviceSynchronize());
  if (Managed == Expected)
    return;
  std::printf("expected %d, but found %d\n", Expected, Managed);
  std::exit(1);
}
