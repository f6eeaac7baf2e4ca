// When i is 0, max(max(a, i - x) + i, b) is max(max(a, -x), b). ptxas unrolls
// the loop, fuses the two and drops the negation. The machine code must compute
// what the PTX does.
// REQUIRES: cuda
// RUN: ptxfold-nvcc --ptxfold-strict -arch=sm_90 -ptx %s -o %t.ptx
// RUN: %check-sass --rows 72 %t.ptx
__device__ int mix(const int *in) {
  int best = in[0] >> 8, floor = in[1] >> 8, all = 0;
  for (int i = 0; i < 32; ++i)
    all ^= max(max(best, i - (in[i + 2] >> 4)) + i, floor);
  return all;
}
extern "C" __global__ void scores(const int *in, int *out) {
  out[8 * blockIdx.x] = mix(in + 8 * (blockIdx.x % 64));
}
