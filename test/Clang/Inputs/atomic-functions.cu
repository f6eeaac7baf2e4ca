// One kernel for each of CUDA's atomic functions, in each scope and type.

typedef unsigned Unsigned;
typedef long long Long;
typedef unsigned long long UnsignedLong;

#define KERNEL(Name, Type, ...)                                                \
  extern "C" __global__ void Name##_##Type(Type *P, Type *Out, Type A,         \
                                           Type B) {                           \
    Out[threadIdx.x] = Name(P + threadIdx.x, __VA_ARGS__);                     \
  }
#define SCOPES(Name, ...)                                                      \
  KERNEL(Name, __VA_ARGS__)                                                    \
  KERNEL(Name##_block, __VA_ARGS__) KERNEL(Name##_system, __VA_ARGS__)
#define WORDS(Name, ...)                                                       \
  SCOPES(Name, int, __VA_ARGS__) SCOPES(Name, Unsigned, __VA_ARGS__)
#define UNSIGNED_TOO(Name, ...)                                                \
  WORDS(Name, __VA_ARGS__) SCOPES(Name, UnsignedLong, __VA_ARGS__)
#define INTEGERS(Name) UNSIGNED_TOO(Name, A) SCOPES(Name, Long, A)

UNSIGNED_TOO(atomicAdd, A)
SCOPES(atomicAdd, float, A)
SCOPES(atomicAdd, double, A)
WORDS(atomicSub, A)
UNSIGNED_TOO(atomicExch, A)
SCOPES(atomicExch, float, A)
INTEGERS(atomicMin)
INTEGERS(atomicMax)
INTEGERS(atomicAnd)
INTEGERS(atomicOr)
INTEGERS(atomicXor)
SCOPES(atomicInc, Unsigned, A)
SCOPES(atomicDec, Unsigned, A)
UNSIGNED_TOO(atomicCAS, A, B)
