// nvcc's C writes __int128 as long long. The widths come back, by every route.
// DEFINE: %{run} = ptxfold-run %t.ptx --kernel k i64:-0x123456789abcdef1 \
// DEFINE:   u64:0xfedcba9876543211 bytes:01000000000000000200000000000000 \
// DEFINE:   | FileCheck %s --match-full-lines
// RUN: %strict -w -arch=sm_90 -ptx %s -o %t.ptx
// RUN: %{run}
// RUN: %strict -w -arch=sm_90 -G -rdc=true -cubin %s -o %t.cubin
// RUN: %nvcc -w -arch=sm_90 -ptx %s -o %t.ptx
// RUN: %{run}

#include <cstdio>
#include <type_traits>

typedef __int128 Signed;
using Unsigned = unsigned __int128;
typedef int ByMode __attribute__((mode(TI)));
typedef unsigned long long U64;

__device__ void show(const char *Name, Unsigned X) {
  printf("%s %llx %llx\n", Name, (unsigned long long)(X >> 64), (U64)X);
}

// clang-format off
struct Mixed { long long Small; __int128 Large; signed __int128 Bits : 70; char Last; };
// clang-format on
template <typename T, typename U> struct Pair {
  T First;
  U Second;
};
template <typename T> struct Padded {
  union {
    T Value;
    int Word;
  };
  char Tail;
};
template <typename T> struct Derived : Padded<T> {
  char More;
};

struct Generator {
  __device__ unsigned long long next() {
    State =
        State * ((unsigned __int128)0x2360ED051FC65DA4 << 64 | 0x4385DF65) + 1;
    return (unsigned long long)(State >> 64) ^ (unsigned long long)State;
  }
  unsigned __int128 State;
};

struct Shape {
  __device__ virtual __int128 scaled(long long X) { return (__int128)X << 40; }
};

template <typename T> struct Wider;
template <> struct Wider<long long> {
  using Type = __int128;
};
template <typename T> __device__ T high(T A, T B) {
  return (typename Wider<T>::Type)A * B >> 64;
}
template <typename... Ts> __device__ auto product(const Ts &...Xs) {
  return (Xs * ...);
}
template <typename T> __device__ int leadingZeros(T X) {
  return __builtin_clzll(X >> 64);
}

__device__ long long Seven = 7;
__device__ __int128 Table[2] = {-5, (__int128)1 << 100};
__device__ double copied(double X = (__int128)Seven * 0x7000000000000000) {
  return X;
}

extern "C" __global__ void k(long long A, unsigned long long B, __int128 C) {
  // clang-format off
  show("high", (unsigned long long)(((unsigned __int128)B * B) >> 64) + (long long)B * 1);
  // clang-format on
  show("parameter", C * A);
  show("templates", high(A, A) + product(Signed(A), B, 3LL));
  show("zeros", leadingZeros(C + 1));
  show("traits", std::common_type_t<Signed, long long>(A) * A);
  show("mode", ByMode(A) * A);
  show("variable", Table[B & 1] + Table[0]);
  show("default", copied());

  auto Deduced = -(C + A);
  decltype(Deduced * 2) Declared = A;
  Declared *= int(A);
  long long Narrow = A;
  Narrow *= C;
  show("deduced", Deduced + Declared + Narrow);

  __int128 Array[2] = {C, A};
  auto Lambda = [=](auto X) { return X * Array[B & 1]; };
  show("captured", Lambda(A));
  show("halves", ((unsigned long long *)Array)[B & 3]);

  Mixed M[2] = {{}, {A, C, C * 24, 1}};
  __int128 Mixed::*Member = &Mixed::Large;
  show("fields", M[B & 1].Small + M[B & 1].Bits + (M[B & 1].*Member >> 1));
  Pair<long long, __int128> P[2] = {{}, {A, C}};
  Derived<__int128> D[2];
  D[1].Value = P[B & 1].First * P[B & 1].Second;
  show("layouts", D[B & 1].Value + ((char *)&D[1].More - (char *)D));

  Generator G = {B};
  G.next();
  show("generator", G.next());
  Shape S, *Virtual = &S;
  show("virtual", (long long)(Virtual->scaled(A) >> 64));

  __int128 Swapped;
  asm("{ .reg .b64 a, b; mov.b128 {a, b}, %1; mov.b128 %0, {b, a}; }"
      : "=q"(Swapped)
      : "q"(C + 4));
  show("assembly", Swapped);
  switch (C) {
  case 1:
    show("switch", 1);
    break;
  case (Signed(2) << 64) + 1:
    show("switch", 2);
  }
}

// CHECK: high 0 fc977b303f308cdf
// CHECK-NEXT: parameter db97530eca86421d edcba9876543210f
// CHECK-NEXT: templates ee09ccd0af016178 63cf98adfe790cd9
// CHECK-NEXT: zeros 0 3e
// CHECK-NEXT: traits 14b66dc33f6acdc ca4ab582281edee1
// CHECK-NEXT: mode 14b66dc33f6acdc ca4ab582281edee1
// CHECK-NEXT: variable fffffffff fffffffffffffffb
// CHECK-NEXT: default 3 1000000000000000
// CHECK-NEXT: deduced fffffffff8cc93d3 f92c5f99281edee0
// CHECK-NEXT: captured 14b66dc33f6acdc ca4ab582281edee1
// CHECK-NEXT: halves 0 2
// CHECK-NEXT: fields fffffffffffffff0 edcba98765432127
// CHECK-NEXT: layouts db97530eca86421d edcba9876543215f
// CHECK-NEXT: generator 0 5839584b92085bf8
// CHECK-NEXT: virtual ffffffffffffffff ffffffedcba98765
// CHECK-NEXT: assembly 5 2
// CHECK-NEXT: switch 0 2
