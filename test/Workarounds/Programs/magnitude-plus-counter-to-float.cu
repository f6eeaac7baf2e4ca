// The unsigned magnitude of INT_MIN, plus a counter that is 0, must convert to
// +2^31. Once ptxas has unrolled the loop, it converts the result of abs as a
// signed number and gets -2^31.
// REQUIRES: cuda
// RUN: ptxfold-nvcc --ptxfold-strict -arch=sm_90 -ptx %s -o %t.ptx
// RUN: %check-sass --rows 72 %t.ptx
__device__ unsigned magnitude(int x) { return x < 0 ? 0u - x : x; }
__device__ int sumOfExponents(const int *in) {
  int sum = 0;
  for (int i = 0; i < 32; ++i)
    sum += __float_as_uint(float(magnitude(in[i]) + i)) >> 23;
  return sum;
}
extern "C" __global__ void exponents(const int *in, int *out) {
  out[8 * blockIdx.x] = sumOfExponents(in + 8 * (blockIdx.x % 64));
}
