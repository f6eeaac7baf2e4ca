// In the first trip t equals start, so t - (start + x) is -x. ptxas sees that
// once it has unrolled the loop, and drops the negation from its fused max. The
// machine code must compute what the PTX does.
// REQUIRES: cuda
// RUN: ptxfold-nvcc --ptxfold-strict -arch=sm_90 -ptx %s -o %t.ptx
// RUN: %check-sass --rows 72 %t.ptx
__device__ int worstDelay(const int *in) {
  unsigned start = in[0], t = start;
  int worst = in[1];
  for (int i = 0; i < 48; ++i, t += 3)
    worst = max(worst, int(t - (start + in[i + 2])));
  return worst;
}
extern "C" __global__ void lateness(const int *in, int *out) {
  out[8 * blockIdx.x] = worstDelay(in + 8 * (blockIdx.x % 64));
}
