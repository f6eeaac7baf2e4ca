// What the back end assumes of addresses in shared, const and local memory:
// `[register+offset]` wraps at 32 bits, and a 64-bit register is cut to 32
// bits. The interpreter assumes the same, so only a run on a GPU tests it.
//
// RUN: %execute %s %t

#include "Inputs/Harness.h"

#ifdef __CUDACC__

__constant__ unsigned Constants[4] = {20, 21, 22, 23};

// Each load reaches ADDRESS from a base that is "negative", or has high bits
// set. The distances are arguments, so that ptxas cannot fold them.
#define LOAD_AROUND(SPACE, ADDRESS)                                            \
  do {                                                                         \
    unsigned Address = ADDRESS;                                                \
    asm volatile("ld." SPACE ".u32 %0, [%1+0x7ff0];"                           \
                 : "=r"(*Out++)                                                \
                 : "r"(Address - Near)                                         \
                 : "memory");                                                  \
    asm volatile("ld." SPACE ".u32 %0, [%1+0x70000000];"                       \
                 : "=r"(*Out++)                                                \
                 : "r"(Address - Far)                                          \
                 : "memory");                                                  \
    asm volatile("ld." SPACE ".u32 %0, [%1+-0x70000000];"                      \
                 : "=r"(*Out++)                                                \
                 : "r"(Address + Far)                                          \
                 : "memory");                                                  \
    asm volatile("ld." SPACE ".u32 %0, [%1+0x70000000];"                       \
                 : "=r"(*Out++)                                                \
                 : "l"(1ULL * Near << 32 | (Address - Far))                    \
                 : "memory");                                                  \
  } while (false)

KERNEL wrap(unsigned *Out, unsigned Near, unsigned Far) {
  __shared__ unsigned Shared[4];
  unsigned Local[4];
  Out += 12 * threadIdx.x;
  Shared[threadIdx.x] = 10 + threadIdx.x;
  Local[threadIdx.x] = 30 + threadIdx.x;
  LOAD_AROUND("shared", __cvta_generic_to_shared(Shared + threadIdx.x));
  LOAD_AROUND("const", __cvta_generic_to_constant(Constants + threadIdx.x));
  LOAD_AROUND("local", __cvta_generic_to_local(Local + threadIdx.x));
}

#else

REFERENCE(wrap) {
  auto Out = T.buffer<unsigned>(4 * 12);
  T.launch({1}, {4}, Out, 0x7ff0, 0x70000000);
  for (size_t I : seq(Out.size()))
    Out[I] = 10 * (I % 12 / 4 + 1) + I / 12;
}

#endif
