// Where a branch has shown that x is 1, ptxas puts 1 in place of ~x, and loses
// the complement. The machine code must compute data ^ ~1 for mode 1, as the
// PTX does.
// REQUIRES: cuda
// RUN: ptxfold-nvcc -w --ptxfold-strict -arch=sm_90 -ptx %s -o %t.ptx
// RUN: %check-sass %t.ptx --rows 150

extern "C" __global__ void k(const unsigned *in, unsigned *out) {
  in += 8 * blockIdx.x;
  out += 8 * blockIdx.x;
  unsigned mode = in[0], data = in[2];
  unsigned keep = ~mode;
  switch (mode) {
  case 1:
    out[0] = data ^ keep;
    break;
  case 0:
    out[1] = data & keep;
    break;
  default:
    out[2] = keep;
  }
}
