// The scoped atomics on unsigned integers compare them as unsigned.
//
// RUN: clang++ %cuda-flags -O2 --cuda-gpu-arch=sm_80 --cuda-device-only \
// RUN:   -S %s -o - | %replay %s %t

extern "C" __global__ void extremes(unsigned *Words, unsigned Value) {
  atomicMax_block(Words, Value);
  atomicMin_block(Words + 1, Value);
  atomicMax_system(Words + 2, Value);
  atomicMin_system(Words + 3, Value);
}
