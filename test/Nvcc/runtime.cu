// The functions of the C and C++ runtime behave as they do under nvcc.
//
// DEFINE: %{run} = ptxfold-run %t.ptx --kernel k i32:3 | FileCheck %s
// RUN: %strict -arch=sm_90 -std=c++17 -ptx %s -o %t.ptx
// RUN: %{run}
// RUN: FileCheck %s --check-prefix=PTX < %t.ptx
// RUN: %nvcc -arch=sm_90 -std=c++17 -ptx %s -o %t.ptx
// RUN: %{run}
// RUN: %strict -w -arch=sm_52 -std=c++17 -ptx %s -o %t.ptx
// RUN: %{run}
// RUN: %strict -G -arch=sm_75 -std=c++17 -ptx %s -o %t.ptx
// RUN: %{run}

#include <cassert>
#include <cstdio>

__device__ int Made;

struct Loud {
  __device__ Loud() : Number(++Made) {}
  __device__ Loud(const Loud &Other) : Number(10 * Other.Number) {}
  __device__ ~Loud() { printf(" %d", Number); }
  int Number;
};
struct Pair {
  Loud Both[2];
};

struct Sized {
  __device__ static void *operator new[](size_t Size) {
    printf(" +%d", int(Size));
    return malloc(Size);
  }
  __device__ static void operator delete[](void *P, size_t Size) {
    printf(" -%d", int(Size));
    free(P);
  }
  char Bytes[5];
};

struct Shape {
  __device__ virtual int sides() = 0;
  __device__ virtual void turn() = delete;
  __device__ virtual ~Shape() {}
};
struct Square : Shape {
  __device__ Square(int Sides) : Sides(Sides) {}
  __device__ int sides() override { return Sides; }
  int Sides;
};

template <int Alignment> __device__ int copyArray(int N) {
  struct alignas(Alignment) Element {
    char Value;
  } Elements[5] = {{1}, {char(N)}};
  return [=] { return Elements[N - 2].Value + Elements[N].Value; }();
}

// clang's headers have functions of these names, and nvcc's do not.
__device__ int powi = 1, saturate = 2;
enum { powif = 3 };

extern "C" __global__ void k(int N) {
  // CHECK: array of 3: 3 2 1
  Loud *Array = new Loud[N];
  printf("array of %d:", int(((size_t *)Array)[-1]));
  delete[] Array;

  // CHECK-NEXT: copies 50 40 5 4
  printf("\ncopies");
  {
    Pair First, Second(First);
  }

  // CHECK-NEXT: sizes +23 -23
  printf("\nsizes");
  delete[] new Sized[N];

  // CHECK-NEXT: sides 4, zero 0
  Shape *S = new Square(N + 1);
  int *Zeros = new int[N]();
  printf("\nsides %d, zero %d\n", S->sides(), Zeros[N - 1]);
  delete S;
  delete[] Zeros;

  // CHECK-NEXT: elements 3 3 3 3 3 3 3
  printf("elements %d %d %d %d %d %d %d\n", copyArray<1>(N), copyArray<2>(N),
         copyArray<4>(N), copyArray<8>(N), copyArray<16>(N), copyArray<32>(N),
         copyArray<128>(N));

  // CHECK-NEXT: stack 0, names 6
  printf("stack %d, names %d\n", int((size_t)alloca(N) % 16),
         powi + saturate + powif);
}

// PTX-LABEL: .entry others(
// PTX-DAG: __assertfail,
// PTX-DAG: __cuda_syscall_aligned_malloc,
// PTX-DAG: pmevent 3;
// PTX-DAG: brkpt;
extern "C" __global__ void others(void **P) {
  struct alignas(64) Line {};
  assert(P[0]);
  P[1] = new Line;
  __prof_trigger(3);
  __brkpt();
}
