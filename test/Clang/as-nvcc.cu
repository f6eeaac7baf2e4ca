// All ways to compile CUDA correct clang's headers and its passing of classes.
// REQUIRES: cuda
// DEFINE: %{run} = ptxfold-run %t.ptx --kernel k --block 2 i32:0 | FileCheck %s
// DEFINE: %{clang} = clang++ %cuda-flags --cuda-gpu-arch=sm_90 --cuda-device-only -S %s
// RUN: %{clang} -O3 -o %t.ptx
// RUN: %{run}
// RUN: %{clang} -O0 -o %t.ptx
// RUN: %{run}
// RUN: %stock-clang -fplugin=%plugin %cuda-flags --cuda-gpu-arch=sm_90 \
// RUN:   --cuda-device-only -O3 -S %s -o %t.ptx
// RUN: %{run}
// RUN: ptxfold-nvcc --ptxfold-strict -arch=sm_90 -ptx %s -o %t.ptx
// RUN: %{run}
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t.ptx
// RUN: %{run}

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <ctime>

struct Cursor {
  int Value;
  uintptr_t Address;
  __device__ Cursor(int Value)
      : Value(Value), Address(uintptr_t(&this->Value)) {}
  __device__ Cursor(const Cursor &Other) : Cursor(Other.Value) {}
  __device__ int bump() {
    ++Value;
    return *reinterpret_cast<int *>(Address);
  }
};
struct Job {
  int Step;
  Cursor Inner;
};
struct Plain {
  int Value;
  __device__ Plain(int Value) : Value(Value) {}
};

union Padded {
  struct {
    char Tag;
    int Value;
  } Parts;
  char Bytes[8];
};
__device__ Padded countFrom(int First) {
  Padded Result;
  for (int I = 0; I < 8; ++I)
    Result.Bytes[I] = First + I;
  return Result;
}

__device__ __noinline__ int direct(Cursor C) { return C.bump(); }
__device__ int asMember(Job J) { return J.Inner.bump(); }
__device__ __noinline__ int changesCopy(Plain P) { return ++P.Value; }
__device__ int (*volatile Indirect)(Cursor) = direct;

extern "C" __global__ void k(int Zero) {
  int Mean = __reduce_add_sync(3, Zero - 3) / 2;
  if (threadIdx.x)
    return;
  // CHECK: mean -3
  printf("mean %d\n", Mean);
  // CHECK: clock of 8 bytes
  printf("clock of %d bytes\n", int(sizeof(clock())));
  // CHECK: scaled 0.0
  printf("scaled %.1f\n", scalbln(double(Zero), Zero + 5000000000L));
  // CHECK: powers 16785409 16785409 2.71828179834
  printf("powers %.0f %.0f %.13f\n", double(pow(Zero + 4097.0F, 2)),
         double(std::pow(Zero + 4097.0F, 2)),
         pow(Zero + 1.00000001, Zero + 100000000));

  Cursor Five(Zero + 5);
  // CHECK: classes 6 6 6, original 5
  printf("classes %d %d %d, original %d\n", direct(Five),
         asMember({1, Cursor(Zero + 5)}), Indirect(Five), Five.Value);
  Plain One(Zero + 1);
  int Changed = changesCopy(Plain(Zero)) + changesCopy(One);
  // CHECK: copies 3, original 1
  printf("copies %d, original %d\n", Changed, One.Value);
  // CHECK: union 3
  printf("union %d\n", countFrom(Zero + 1).Bytes[2]);
}
