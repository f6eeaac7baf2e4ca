// A function gains a bounded number of loops by unswitching, so that compile
// time stays linear.
//
// REQUIRES: cuda
// RUN: clang++ %cuda-flags -O3 --cuda-gpu-arch=sm_90 --cuda-device-only -S %s -o %t.ptx \
// RUN:   -mllvm -ptxfold-print-loops 2>&1 | grep '=> unswitched' | count 24

#define LOOP                                                                   \
  for (int I = 0; I < N; ++I)                                                  \
    if (Option)                                                                \
      Out[I] += In[I];                                                         \
    else                                                                       \
      Out[2 * I] = 1;
#define FIVE(Code) Code Code Code Code Code

extern "C" __global__ void k(const float *In, volatile float *Out, int N,
                             int Option) {
  FIVE(FIVE(LOOP LOOP))
}
