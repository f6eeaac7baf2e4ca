// Flags that change the code's meaning, and printf.
//
// REQUIRES: cuda
// DEFINE: %{compile} = clang++ %cuda-flags --cuda-gpu-arch=sm_90 -O3 \
// DEFINE:   --cuda-device-only -S %s -o -
// RUN: %{compile} | %assemble | FileCheck %s --check-prefixes=CHECK,IEEE
// RUN: %{compile} -ffast-math -fgpu-flush-denormals-to-zero -fcuda-short-ptr \
// RUN:   | %assemble | FileCheck %s --check-prefixes=CHECK,FAST

#include <cstdio>

// CHECK: .extern .func {{.*}}vprintf

// CHECK-LABEL: .entry divide(
// IEEE: div.rn.f32
// FAST: div.{{approx|full}}.ftz.f32
extern "C" __global__ void divide(float *Out, float A, float B) {
  *Out = A / B;
}

// CHECK-LABEL: .entry pointerSize(
// IEEE: st.global.u64
// FAST: st.global.u32
using SharedPointer = __attribute__((address_space(3))) int *;
extern "C" __global__ void pointerSize(SharedPointer *Out) {
  __shared__ int Tile[32];
  *Out = (SharedPointer)&Tile[threadIdx.x];
}

// CHECK-LABEL: .entry print(
// CHECK: cvt{{.*}}.f64.f32
// CHECK: call{{.*}}vprintf
extern "C" __global__ void print(char Letter, float Value, long Count) {
  printf("%c %f %ld\n", Letter, Value, Count);
}
