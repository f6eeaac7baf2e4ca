// The versions of ordinary CUDA loops, which the middle end has unrolled.
//
// RUN: %stock-clang -O3 -x cuda --cuda-gpu-arch=sm_90 --cuda-device-only \
// RUN:   -nocudainc -nocudalib -fno-discard-value-names -S -emit-llvm %s -o - \
// RUN:   | %llc -mcpu=sm_90 | %assemble \
// RUN:   | FileCheck %s --implicit-check-not=ld.global.nc

#define KERNEL extern "C" __attribute__((global)) void

// The sum is stored once, and the loop as written stays rolled.
// CHECK-LABEL: .entry columns(
// CHECK:         // %fast.loop
// CHECK-NOT:     {{st.global|nounroll}}
// CHECK-COUNT-8: ld.global.f32
// CHECK-NOT:     st.global
// CHECK:         // %fast.exit
// CHECK:         st.global.f32
// CHECK:         .pragma "nounroll"
// CHECK-COUNT-4: st.global.f32
// CHECK:         // %wide.loop
// CHECK-NOT:     {{st.global|nounroll}}
// CHECK:         ld.global.v4.f32
// CHECK-NOT:     st.global
// CHECK:         // %wide.exit
KERNEL columns(const float *A, const float *X, float *Y, int Rows, int Width) {
  int Column = __nvvm_read_ptx_sreg_tid_x();
  for (int Row = 0; Row < Rows; ++Row)
    Y[Column] += A[Row * Width + Column] * X[Row];
}

// Loads pass stores, and unsigned indices become offsets.
// CHECK-LABEL: .entry rows(
// CHECK:         // %fast.loop
// CHECK-NOT:     st.global
// CHECK:         ld.global.f32 {{.*}}+28]
// CHECK-NOT:     ld.global
// CHECK:         st.global.f32 {{.*}}+28]
// CHECK:         // %wide.loop
// CHECK-NOT:     st.global
// CHECK-COUNT-2: ld.global.v4.f32
// CHECK-COUNT-2: st.global.v4.f32
KERNEL rows(const float *In, float *Out, unsigned Width) {
  unsigned First = __nvvm_read_ptx_sreg_tid_x() * Width;
  for (unsigned I = 0; I < Width; ++I)
    Out[First + I] = 3 * In[First + I];
}

// CHECK-LABEL: .entry restricted(
// CHECK-NOT:   {{%fast|%wide}}
KERNEL restricted(float *__restrict__ X, float *__restrict__ Y, int N) {
  for (int I = 0; I < N; ++I)
    *Y += X[I]++;
}
