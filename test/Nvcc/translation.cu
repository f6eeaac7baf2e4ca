// Read as it is written, nvcc's C would give each of these kernels another
// meaning than nvcc does, or would not compile.
//
// DEFINE: %{same} = %generate --file %s --max-unchecked 0 --
// RUN: %{same} -std=c++11 | FileCheck %s
// RUN: %{same} -std=c++20 -G | FileCheck %s
// CHECK: 13 same, 0 different

#include "Inputs/Show.h"

__device__ int Cells[8];

enum Side { Left, Right };
enum Wide { Top = 0x80000000 };
enum __attribute__((packed)) Tiny { Most = 200 };

KERNEL(enumerations) {
  Side None = Side(-One);
  SHOW(None);
  SHOW(float(None));
  SHOW(hide(Cells) + 4 + None - Cells);
  SHOW(One ? None : Left);
  SHOW(Wide(Top * One));
  SHOW(Tiny(Most * One));
}

struct Empty {};
struct Unnamed {
  int : 0;
};
struct Gap {
  int : 3;
};
struct Holder {
  Empty First;
  char A;
  Empty Grid[2][3];
  char B;
  Unnamed U;
  Gap G;
  char C;
};
__device__ Holder Held = {{}, 1, {}, 2, {}, {}, 3};
__device__ Empty Row[4], *InRow = &Row[2], *InGrid = &Held.Grid[1][1];

OUTLINED long distance(const void *From, const void *To) {
  return hide((char *)To) - hide((char *)From);
}

KERNEL(emptyClasses) {
  Empty Grid[2][3];
  SHOW(distance(Grid, &Grid[One][One]));
  SHOW(hide(Grid + One) - Grid);
  SHOW(distance(Row, &Row[3]));
  SHOW(distance(Row, InRow));
  SHOW(distance(&Held, InGrid));
  SHOW(distance(&Held, &hide(&Held)->C));
  SHOW(Held.A * 100 + Held.B * 10 + Held.C);
  int Rows = 0;
  for (auto &Each : Grid)
    ++Rows;
  SHOW(Rows);
}

using Raised = int __attribute__((aligned(16)));
struct Spaced {
  using Inner = short __attribute__((aligned(8)));
  char A;
  Raised B;
  char C;
  Inner D;
};

KERNEL(aliases) {
  Spaced S;
  SHOW(distance(&S, &hide(&S)->B));
  SHOW(distance(&S, &hide(&S)->D));
}

template <int Bytes> struct alignas(Bytes) Aligned {};
template <typename T> struct Tile final : Aligned<32> {
  T Data[32];
};
struct Storage {
  char Flag;
  Tile<char> Middle;
  char Last;
};

KERNEL(inheritedAlignment) {
  __shared__ Storage S;
  SHOW(distance(&S, &hide(&S)->Middle));
  SHOW(distance(&S, &hide(&S)->Last));
}

struct __attribute__((packed)) Packed {
  long A, B;
};
extern "C" __global__ void packedParameter(int One, Packed P) { SHOW(P.B); }

KERNEL(bitFields) {
  struct {
    unsigned A : 5, B : 5;
  } F = {3U * One, 4};
  SHOW(-(One ? F.A : F.B));
  SHOW((One ? F.A : F.B) - (One ? F.B : hide(&F)->A));
}

// The C copies this base's members, with their fillers, into the derived class.
struct Reused {
  __device__ Reused() {}
  int A;
  Empty E[2];
};
struct Reusing : Reused {
  char B;
};

KERNEL(flattenedBase) {
  Reusing R;
  SHOW(distance(&R, &hide(&R)->B));
}

union Padded {
  struct {
    char Tag;
    long Value;
  } Parts;
  int Words[4];
};
struct Wrapper {
  char Kind;
  Padded Items[2];
};
template <typename T> OUTLINED T outlined(T X) { return X; }
template <typename T> __device__ T inlined(T X) { return X; }

KERNEL(unions) {
  Wrapper W = {};
  Padded &P = W.Items[1];
  for (int I = 0; I != 4; ++I)
    P.Words[I] = 0x1010101 * (I + One);
  SHOW(inlined(P).Words[1]);
  SHOW(outlined(P).Words[0]);
  SHOW(outlined(W).Items[One].Words[1]);
  Padded (*Function)(Padded) = outlined<Padded>;
  SHOW((*hide(&Function))(P).Words[1]);
}

__attribute__((malloc)) OUTLINED int *notFresh() { return hide(Cells); }
__attribute__((weak)) __device__ int weakFunction() { return 6; }
__attribute__((weak)) __device__ int Weak = 4;
__attribute__((section("own"))) __device__ int Placed = 5;
__device__ int Labelled asm("label") = 3;

KERNEL(attributes) {
  int *P = notFresh();
  Cells[0] = 1;
  *P = 2;
  SHOW(Cells[0]);
  SHOW(weakFunction() + Weak + Placed + Labelled);
}

KERNEL(assumptions) {
  __builtin_assume(++*hide(Cells) > 0);
  SHOW(Cells[0]);
}

KERNEL(assembly) {
  // Without an operand, the text is copied as it is.
  asm volatile("{ .reg .u32 %kept; mov.u32 %kept, 1; }" ::: "memory");
  int X = One;
#pragma unroll
  for (int I = 0; I != 2; ++I)
    asm volatile("bra skip%=; mov.u32 %0, 9; skip%=:" : "+r"(X));
  SHOW(X);
}

KERNEL(overflows) {
  int State = One * 1103515245, Negative = 0;
  for (int I = 0; I != 5; ++I) {
    State = State * 1103515245 + 12345;
    Negative += State < 0;
  }
  SHOW(Negative);
  SHOW(One << 32);
}

OUTLINED int clamp(int X, int min, int max) {
  return ::min(::max(X, min), max);
}

KERNEL(hiddenFunctions) { SHOW(clamp(One, 3, 5) + clamp(9 * One, 3, 5)); }
