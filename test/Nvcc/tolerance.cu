// What C++ leaves undefined and CUDA programs rely on gives nvcc's results.
// DEFINE: %{run} = ptxfold-run %t.ptx --kernel k buf:%t.bin i32:0 | FileCheck %s
// RUN: python3 -c 'open(r"%t.bin", "wb").write(bytes([0, 1, 2, 128]))'
// RUN: %strict -w -arch=sm_90 -ptx %s -o %t.ptx
// RUN: %{run}
// RUN: FileCheck %s --check-prefix=PTX < %t.ptx
// RUN: %nvcc -w -arch=sm_90 -ptx %s -o %t.ptx
// RUN: %{run}

#include <cfloat>
#include <cstdio>

struct Tree {
  Tree *Left, *Right;
  __device__ bool isEmpty() const { return this == nullptr; }
  __device__ int height() const {
    return isEmpty() ? 0 : 1 + max(Left->height(), Right->height());
  }
};
__device__ Tree Leaves[2];

template <typename T> __device__ T largest() { return FLT_MAX; }
__device__ unsigned lowBits(int Count) { return (1U << Count) - 1; }

extern "C" __global__ void k(const bool *Mask, int Zero) {
  int Selected = 0;
  for (int I = 0; I < Zero + 4; ++I)
    if (Mask[I])
      ++Selected;
  // CHECK: true bytes 3
  printf("true bytes %d\n", Selected);

  unsigned char Byte = Zero + 300.0F;
  // CHECK: clamped 2147483647 -9223372036854775808 0, byte 44
  printf("clamped %d %lld %u, byte %d\n", largest<int>(),
         (long long)(Zero - 1e300), unsigned(Zero - 5.0F), Byte);

  // CHECK: full masks ffffffff ffffffff, sign -1
  printf("full masks %x %x, sign %d\n", (1U << warpSize) - 1, lowBits(warpSize),
         (Zero - 7) >> warpSize);

  // CHECK: height 1
  printf("height %d\n", Leaves[Zero].height());

  // CHECK: out of memory
  if (int *Work = new int[Zero + 100000000])
    printf("allocated at %p\n", Work);
  else
    printf("out of memory\n");
}

// None of this costs an instruction.
// PTX-LABEL: .entry costs(
// PTX-NOT: {{selp|setp|rem|div}}
// PTX: cvt.rzi.s32.f64
// PTX-NOT: {{selp|setp|rem|div}}
// PTX: ret;
extern "C" __global__ void costs(int *Out, double X) {
  *Out = int(X) + (1 << threadIdx.x % warpSize);
}
