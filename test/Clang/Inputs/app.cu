#include <cstdio>

__global__ void shift(float *Out, const float *In, int Column) {
  Out[threadIdx.x] = In[Column + 3];
}

int main() {
  int Version = 0;
  cudaRuntimeGetVersion(&Version);
  std::printf("runtime %d\n", Version);
  // Without a GPU the launch fails, and with one it has nothing to do.
  shift<<<0, 32>>>(nullptr, nullptr, 0);
}
