// Each remark on a generic access or a local array, at its line. With -DFIXED
// each kernel takes the remark's advice, and neither is left.
//
// RUN: clang++ -O3 %device -Rpass-missed=ptxfold %s -o %t.ptx 2>&1 \
// RUN:   | FileCheck %s
// RUN: clang++ -O3 %device -Rpass-missed=ptxfold -DFIXED %s -o %t.ptx 2>%t.err
// RUN: not grep -E 'generic access|local memory' %t.err
// RUN: %assemble < %t.ptx | not grep -E '\.local|(ld|st)\.[uf]32'
// RUN: clang++ -O3 %device %s -o %t.ptx 2>&1 | count 0

#ifdef FIXED
#define EITHER(Before, After) After
#else
#define EITHER(Before, After) Before
#endif
#define NOINLINE __attribute__((noinline))

KERNEL mixed(float *Out, int I, bool Cached) {
  __shared__ float Cache[64];
  Cache[threadIdx.x] = Out[threadIdx.x];
  __syncthreads();
#ifdef FIXED
  float Near = Cache[I] + Cache[I + 1], Far = Out[I] + Out[I + 1];
  *Out = Cached ? Near : Far;
#else
  float *From = Cached ? Cache : Out;
  // CHECK-DAG: remarks.cu:[[@LINE+1]]:{{.*}} generic access: the pointer may be into global or shared memory; {{.*}} (mixed-spaces)
  *Out = From[I] + From[I + 1];
#endif
}

EITHER(, static) __device__ NOINLINE void scale(float *P, int I) {
  // CHECK-DAG: remarks.cu:[[@LINE+1]]:{{.*}} generic access: other files may call this function; {{.*}} (unknown-callers)
  P[I] *= 2;
}
KERNEL calls(float *Out, int I) { scale(Out, I); }

KERNEL loaded(float **Rows, int I) {
  __shared__ float Mine[64];
  Rows[threadIdx.x] = Mine;
  float *Row = Rows[I], *Other = Rows[I + 1];
  EITHER(, __builtin_assume(__isGlobal(Row)));
  EITHER(, __builtin_assume(__isShared(Other)));
  // CHECK-DAG: remarks.cu:[[@LINE+1]]:{{.*}} generic access: {{.*}} (unknown-space)
  *Row = Row[I] + *Other;
}

KERNEL rolled(float *Data, int N) {
  float Sum[8] = {};
  for (int D = 0; D < N; ++D)
    EITHER(_Pragma("nounroll"), _Pragma("unroll"))
  for (int I = 0; I < 8; ++I)
    // CHECK-DAG: remarks.cu:[[@LINE+1]]:{{.*}} array of 32 bytes left in local memory: {{.*}} (rolled-loop)
    Data[I] = Sum[I] += Data[D * 8 + I];
}

KERNEL indexed(int *Data, int N) {
  int Count[4] = {};
  for (int D = 0; D < N; ++D) {
#ifdef FIXED
#pragma unroll
    for (int I = 0; I < 4; ++I)
      Count[I] += Data[D] == I;
#else
    // CHECK-DAG: remarks.cu:[[@LINE+1]]:{{.*}} array of 16 bytes left in local memory: {{.*}} (variable-index)
    ++Count[Data[D]];
#endif
  }
  *Data = Count[0] * Count[1] + Count[2] * Count[3];
}

KERNEL unbounded(float *Data, int N, int Width) {
  float Sum[6] = {};
  for (int D = 0; D < N; ++D)
    for (int I = 0; I < EITHER(Width, 6); ++I)
      if (I < Width)
        // CHECK-DAG: remarks.cu:[[@LINE+1]]:{{.*}} array of 24 bytes left in local memory: {{.*}} (unbounded-loop)
        Data[I] = Sum[I] += Data[D * 6 + I];
}

KERNEL kept(float *Data) {
  EITHER(volatile, ) float Pair[2];
  // CHECK-DAG: remarks.cu:{{.*}} variable of 4 bytes left in local memory: {{.*}} (volatile-array)
  Pair[0] = Data[0], Pair[1] = Data[1];
  *Data = Pair[0] * Pair[1];
}

static __device__ EITHER(NOINLINE, ) void fill(float *P, float X) {
  P[0] = X, P[1] = X * X, P[2] = -X;
}
KERNEL escapes(float *Data) {
  float Three[3];
  // CHECK-DAG: remarks.cu:[[@LINE+1]]:{{.*}} array of 12 bytes left in local memory: {{.*}} (address-escapes)
  fill(Three, *Data);
  *Data = Three[0] + Three[1] + Three[2];
}

struct Settings {
  int Taps[10];
};
__device__ void configure(const Settings &);
KERNEL parameter(EITHER(, const __grid_constant__) Settings S) {
  // CHECK-DAG: remarks.cu:[[@LINE+1]]:{{.*}} array of 40 bytes left in local memory: {{.*}} (copied-parameter)
  configure(S);
}
