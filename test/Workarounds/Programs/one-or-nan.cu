// A value is 1.0f on one path and the NaN 0xffffffff on the other. ptxas takes
// the two for the same constant, and always stores 1.0f; it must store the NaN
// when the branch is taken.
// REQUIRES: cuda
// RUN: ptxfold-nvcc -w --ptxfold-strict -arch=sm_90 -ptx %s -o %t.ptx
// RUN: %check-sass %t.ptx --rows 150

extern "C" __global__ void k(const unsigned *in, unsigned *out) {
  in += 8 * blockIdx.x;
  out += 8 * blockIdx.x;
  float weight = 1.0f;
  if (in[0] != 1) {
    weight = __uint_as_float(0xffffffff);
    out[1] = in[4];
  }
  out[0] = __float_as_uint(weight);
}
