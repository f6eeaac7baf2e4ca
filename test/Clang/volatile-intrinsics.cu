// An atomic is kept when its result is unused, and a load is repeated after a
// store. A funnel shift is still a pure function.
//
// RUN: clang++ %cuda-flags -O3 --cuda-gpu-arch=sm_90 --cuda-device-only -S %s \
// RUN:   -o - | %assemble | FileCheck %s
// REQUIRES: cuda

// CHECK-LABEL: .entry add(
// CHECK: atom.add.v2.f32
// CHECK: atom.cta.add.v4.f32
extern "C" __global__ void add(float2 *P, float4 *Q) {
  atomicAdd(P, P[1]);
  atomicAdd_block(Q, Q[1]);
}

// CHECK-LABEL: .entry reload(
// CHECK: ld.global.cg
// CHECK: st.global
// CHECK: ld.global.cg
extern "C" __global__ void reload(int *P) {
  *P = __ldcg(P) + 1;
  P[1] = __ldcg(P);
}

// CHECK-LABEL: .entry shift(
// CHECK: shf.r.clamp.b32
// CHECK-NOT: shf
extern "C" __global__ void shift(unsigned *P, unsigned X, unsigned Y) {
  P[0] = __funnelshift_rc(X, Y, X);
  P[1] = __funnelshift_rc(X, Y, X);
}

// CHECK-LABEL: .entry surface(
// CHECK: suld.b.1d
// CHECK: sust.b.1d
// CHECK: suld.b.1d
extern "C" __global__ void surface(cudaSurfaceObject_t S, int *Out) {
  surf1Dwrite(surf1Dread<int>(S, 0) + 1, S, 0);
  *Out = surf1Dread<int>(S, 0);
}

// CHECK-LABEL: .entry texture_twice(
// CHECK: tex.1d
// CHECK-NOT: tex.1d
extern "C" __global__ void texture_twice(cudaTextureObject_t T, int *Out) {
  Out[0] = tex1Dfetch<int>(T, 0);
  Out[1] = tex1Dfetch<int>(T, 0);
}

// The program's own assembly need not be volatile either, as with nvcc.
static __device__ int bypassL1(const int *Address) {
  int Value;
  asm("ld.global.cg.s32 %0, [%1];" : "=r"(Value) : "l"(Address));
  return Value;
}

// CHECK-LABEL: .entry own_assembly(
// CHECK: ld.global.cg.s32
// CHECK-NOT: ld.global
// CHECK: bar.sync
// CHECK: ld.global.cg.s32
// CHECK: atom.global.inc
extern "C" __global__ void own_assembly(int *P) {
  *P = bypassL1(P) * bypassL1(P);
  __syncthreads();
  P[1] = bypassL1(P);
  int Unused;
  asm("atom.global.inc.u32 %0, [%1], 9;" : "=r"(Unused) : "l"(P));
}
