__device__ int Factor = 3;
__device__ int scale(int X) { return X * Factor; }
