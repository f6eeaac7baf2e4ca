// Each of the three casts, of a pointer into each of the three spaces, at
// several pointee types, where the space is known and where it is not.
//
// RUN: head -c 32 /dev/zero > %t.memory
// DEFINE: %{level} = -O0
// DEFINE: %{run} = clang -cl-std=CL2.0 --target=nvptx64-nvidia-nvcl \
// DEFINE:   -march=sm_80 %{level} -S %s -o - | %assemble > %t.ptx && \
// DEFINE:   head -c 96 /dev/zero > %t.out && \
// DEFINE:   ptxfold-run %t.ptx --kernel=casts buf:%t.out buf:%t.memory && \
// DEFINE:   od -An -v -w24 -td4 %t.out | FileCheck %s
// RUN: %{run}
// REDEFINE: %{level} = -O2
// RUN: %{run}

// CHECK-COUNT-4: 101 202 303 101 202 303

typedef struct {
  char Tag;
  long Value;
} Record;

// 100, 200 or 300 for the one cast that succeeds, plus the value read.
#define PROBE(P, Field)                                                        \
  ((to_global(P) ? 100 + (int)to_global(P)[1] Field : 0) +                     \
   (to_local(P) ? 200 + (int)to_local(P)[1] Field : 0) +                       \
   (to_private(P) ? 300 + (int)to_private(P)[1] Field : 0))

// How many succeed, where the results are stored before they are tested.
#define KEPT(Type, P)                                                          \
  ({                                                                           \
    global Type *volatile AsGlobal = to_global(P);                             \
    local Type *volatile AsLocal = to_local(P);                                \
    __private Type *volatile AsPrivate = to_private(P);                        \
    !!AsGlobal + !!AsLocal + !!AsPrivate;                                      \
  })

#define TRY(Type, Field)                                                       \
  {                                                                            \
    Type Private[2];                                                           \
    Type *G = (Type *)Memory, *L = (Type *)Local, *P = Private;                \
    G[1] Field = 1, L[1] Field = 2, P[1] Field = 3;                            \
    *Out++ = PROBE(G, Field);                                                  \
    *Out++ = PROBE(L, Field);                                                  \
    *Out++ = PROBE(P, Field);                                                  \
    Type *volatile Hidden[] = {G, L, P};                                       \
    for (int I = 0; I < 3; ++I)                                                \
      *Out++ = PROBE(Hidden[I], Field) * KEPT(Type, Hidden[I]);                \
  }

kernel void casts(global int *Out, global float4 *Memory) {
  local float4 Local[2];
  TRY(char, )
  TRY(double, )
  TRY(float4, .z)
  TRY(Record, .Value)
}
