// A kernel keeps nvcc's code if a name in the C may mean something that it
// hides. Hiding alone is common, and costs nothing.
//
// RUN: %generate --file %s --max-unchecked 90 -- -std=c++20 \
// RUN:   --expt-relaxed-constexpr | sort | FileCheck %s --match-full-lines
// CHECK: 7 same, 0 different, 0 rejected, 20 kept, 0 skipped
// CHECK-COUNT-20: kept: lost{{[A-Za-z]+}}

#include "Inputs/Show.h"

#define CASE(Name, ...)                                                        \
  KERNEL(Name) { SHOW(__VA_ARGS__); }

__device__ int A = 10, B = 11, C = 12, D = 13, E = 14, F = 15, G = 16, H = 17,
               I = 18, J = 19, K[2] = {20, 21}, L[2] = {22, 23}, Log;

__device__ int qualified(int A) { return ::A + A; }
CASE(lostQualified, qualified(One))

__device__ int redeclared(int B) {
  {
    extern __device__ int B;
    return B;
  }
}
CASE(lostRedeclared, redeclared(One))

__device__ int twice(int X = 2 * C) { return X; }
__device__ int argument(int C) { return twice() + C; }
CASE(lostDefaultArgument, argument(One))

__device__ int width(int X = blockDim.x) { return X; }
__device__ int builtIn(dim3 blockDim) { return width() + blockDim.x; }
CASE(lostBuiltIn, builtIn(7 * One))

struct Members {
  int Assigned = D;
  int Braced{E};
  __device__ Members(int D) {}
  __device__ Members(int E, int) {}
};
CASE(lostAssignedMember, Members(One).Assigned)
CASE(lostBracedMember, Members(One, One).Braced)

constexpr int *ToF = &F;
__device__ int pointer(int F) { return *ToF + F; }
CASE(lostConstantPointer, pointer(One))

constexpr __device__ int &getG() { return G; }
__device__ int call(int G) { return getG() + G; }
CASE(lostConstantCall, call(One))

template <int *P> struct Fixed {
  static constexpr int *Value = P;
};
using FixedH = Fixed<&H>;
__device__ int instance(int H) { return *FixedH::Value + H; }
CASE(lostTemplateArgument, instance(One))

KERNEL(lostReference) {
  int &Alias = I;
  SHOW([](int I) { return Alias + I; }(One));
}

KERNEL(lostLambdaResult) {
  auto Get = []() -> int & { return J; };
  for (int J = 0; J != One; ++J)
    SHOW(Get());
}

KERNEL(lostLocalPointer) {
  int *const Alias = K;
  for (int K = 0; K != One; ++K)
    SHOW(Alias[1]);
}

constexpr __device__ int &element(int X) { return L[X]; }
__device__ int subscript(const int *L) { return element(1) + L[0]; }
CASE(lostElement, subscript(&One))

enum Color { Red, Green };
OUTLINED int paint(Color X) { return X; }
__device__ int enumerator(int Red) { return paint(Color()) + Red; }
CASE(lostEnumerator, enumerator(One))

enum Side { Left, Right };
constexpr Side Near = Left, Far = Right;
__device__ int arm(int Left) { return (Left > 5 ? Far : Near) + Left; }
CASE(lostArm, arm(One))

enum Small : short { None, Some };
OUTLINED int widen(Small X) { return X; }
__device__ int fixedType(int None) { return widen(Small()) + None; }
CASE(lostFixedType, fixedType(One))

struct Guard {
  int Id;
  __device__ ~Guard() { SHOW(Id); }
};
KERNEL(lostDestructor) {
  for (Guard Held{1};;)
    for (Guard Held{2};;)
      return;
}

KERNEL(lostEarlyValue) {
  for (int X = One, One = 5; X != 2; ++X)
    SHOW(X + One);
}

KERNEL(lostEarlyAddress) {
  for (int *X = &One, One = 5; One != 6; ++One)
    SHOW(*X);
}

KERNEL(lostEarlyStatement) {
  if (Log = One; int One = 7)
    SHOW(Log + One);
}

// The rest are as in real programs.

__constant__ float Weights[4] = {1, 2, 3, 4};
template <typename T = int>
__device__ float weigh(const float *Weights, T X, int Scale = 2) {
  const float *Row = Weights + X;
  const float First = Weights[0];
  if (X < 2 && Weights[X] > 0)
    return Weights[X] * Scale;
  return Row[0] + First;
}
CASE(array, weigh(Weights, One))

struct Settings {
  int Size = 3;
};
__constant__ Settings Params;
__device__ int byValue(Settings Params) {
  const int Size = Params.Size;
  return Size;
}
KERNEL(structure) {
  const Settings &Alias = Params;
  SHOW(byValue(Alias));
}

__device__ int Count = 4;
struct Counter {
  int Value;
  __device__ Counter(int Count) : Value{Count} {}
  template <typename T = int> __device__ int add(T Count) const {
    int Sum = Value + Count;
    return *hide(&Count) + Sum;
  }
};
CASE(members, Counter(Count).add(One))

__device__ int position(dim3 gridDim, int warpSize) {
  return gridDim.x + warpSize;
}
CASE(builtIns, position(gridDim, warpSize))

__device__ int first(const int *Green) { return Green[0] + paint(Red); }
CASE(pointerLikeEnumerator, first(&One))

enum Axis { Across, Down };
__device__ int converted(int Across) { return Down + Axis::Across + Across; }
CASE(onlyConverted, converted(One))

KERNEL(loops) {
  for (int X = 0, One = 2; X != 2; ++X)
    for (int X = 0; X != One; ++X)
      SHOW(X);
}
