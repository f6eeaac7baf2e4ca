//===- __ptxfold_nvcc_atomics.h - The atomics that clang lacks ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// C cannot give an atomic its scope on NVPTX, so the __nv_atomic functions are
// only declared here, and ScopedAtomics.cpp replaces their calls. Their last
// parameters are the memory order and the scope.
//
//===----------------------------------------------------------------------===//

#ifndef __PTXFOLD_NVCC_ATOMICS_H__
#define __PTXFOLD_NVCC_ATOMICS_H__

#pragma clang system_header

#define __PTXFOLD_UPDATE(__name, __type)                                       \
  __type __nv_atomic_##__name(const volatile void *, __type, int, int);

#define __PTXFOLD_ARITHMETIC(__suffix, __type)                                 \
  __PTXFOLD_UPDATE(fetch_add_##__suffix, __type)                               \
  __PTXFOLD_UPDATE(fetch_sub_##__suffix, __type)                               \
  __PTXFOLD_UPDATE(fetch_min_##__suffix, __type)                               \
  __PTXFOLD_UPDATE(fetch_max_##__suffix, __type)
__PTXFOLD_ARITHMETIC(4_s, int)
__PTXFOLD_ARITHMETIC(4_u, unsigned)
__PTXFOLD_ARITHMETIC(4_f, float)
__PTXFOLD_ARITHMETIC(8_s, long long)
__PTXFOLD_ARITHMETIC(8_u, unsigned long long)
__PTXFOLD_ARITHMETIC(8_f, double)

#define __PTXFOLD_WORD(__size, __type)                                         \
  __PTXFOLD_UPDATE(fetch_and_##__size, __type)                                 \
  __PTXFOLD_UPDATE(fetch_or_##__size, __type)                                  \
  __PTXFOLD_UPDATE(fetch_xor_##__size, __type)                                 \
  __PTXFOLD_UPDATE(exchange_##__size, __type)                                  \
  __type __nv_atomic_load_##__size(const volatile void *, int, int);           \
  void __nv_atomic_store_##__size(volatile void *, __type, int, int);          \
  _Bool __nv_atomic_compare_exchange_##__size(volatile void *, void *, __type, \
                                              _Bool, int, int, int);
__PTXFOLD_WORD(1, unsigned char)
__PTXFOLD_WORD(2, unsigned short)
__PTXFOLD_WORD(4, unsigned)
__PTXFOLD_WORD(8, unsigned long long)
__PTXFOLD_WORD(16, unsigned __int128)

void __nv_atomic_thread_fence(int, int);

// These take a size, and pass their values by address.
#define __PTXFOLD_BY_SIZE(__size, __name)                                      \
  _Generic((char (*)[__size])0,                                                \
      char (*)[1]: __name##_1,                                                 \
      char (*)[2]: __name##_2,                                                 \
      char (*)[4]: __name##_4,                                                 \
      char (*)[8]: __name##_8,                                                 \
      char (*)[16]: __name##_16)
#define __PTXFOLD_AT(__size, __p)                                              \
  (*(__typeof__(__PTXFOLD_BY_SIZE(__size, __nv_atomic_load)(0, 0, 0)) *)(__p))
#define __nv_atomic_load(__size, __p, __result, ...)                           \
  (__PTXFOLD_AT(__size, __result) =                                            \
       __PTXFOLD_BY_SIZE(__size, __nv_atomic_load)(__p, __VA_ARGS__))
#define __nv_atomic_store(__size, __p, __v, ...)                               \
  __PTXFOLD_BY_SIZE(__size, __nv_atomic_store)(__p, __PTXFOLD_AT(__size, __v), \
                                               __VA_ARGS__)
#define __nv_atomic_exchange(__size, __p, __v, __result, ...)                  \
  (__PTXFOLD_AT(__size, __result) =                                            \
       __PTXFOLD_BY_SIZE(__size, __nv_atomic_exchange)(                        \
           __p, __PTXFOLD_AT(__size, __v), __VA_ARGS__))
#define __nv_atomic_compare_exchange(__size, __p, __expected, __v, ...)        \
  __PTXFOLD_BY_SIZE(__size, __nv_atomic_compare_exchange)(                     \
      __p, __expected, __PTXFOLD_AT(__size, __v), __VA_ARGS__)

// atomicCAS and atomicExch of 16 bytes, and atomicAdd of vectors.
#define __PTXFOLD_WIDE(__suffix, __scope, __ptx)                               \
  __PTXFOLD_BUILTIN void __u128AtomicCAS##__suffix(                            \
      void *__p, void *__expected, void *__v, void *__result) {                \
    unsigned __int128 __old = __PTXFOLD_AT(16, __expected);                    \
    __nv_atomic_compare_exchange(16, __p, &__old, __v, 0, __ATOMIC_RELAXED,    \
                                 __ATOMIC_RELAXED, __scope);                   \
    __PTXFOLD_AT(16, __result) = __old;                                        \
  }                                                                            \
  __PTXFOLD_BUILTIN void __u128AtomicExch##__suffix(void *__p, void *__v,      \
                                                    void *__result) {          \
    __nv_atomic_exchange(16, __p, __v, __result, __ATOMIC_RELAXED, __scope);   \
  }                                                                            \
  __PTXFOLD_BUILTIN struct float2 __f2AtomicAdd##__suffix(struct float2 *__p,  \
                                                          struct float2 __v) { \
    float *__f = (float *)&__v;                                                \
    __asm__ volatile("atom" __ptx ".add.v2.f32 {%0, %1}, [%2], {%3, %4};"      \
                     : "=f"(__f[0]), "=f"(__f[1])                              \
                     : "l"(__p), "f"(__f[0]), "f"(__f[1])                      \
                     : "memory");                                              \
    return __v;                                                                \
  }                                                                            \
  __PTXFOLD_BUILTIN struct float4 __f4AtomicAdd##__suffix(struct float4 *__p,  \
                                                          struct float4 __v) { \
    float *__f = (float *)&__v;                                                \
    __asm__ volatile(                                                          \
        "atom" __ptx ".add.v4.f32 {%0, %1, %2, %3}, [%4], {%5, %6, %7, %8};"   \
        : "=f"(__f[0]), "=f"(__f[1]), "=f"(__f[2]), "=f"(__f[3])               \
        : "l"(__p), "f"(__f[0]), "f"(__f[1]), "f"(__f[2]), "f"(__f[3])         \
        : "memory");                                                           \
    return __v;                                                                \
  }
__PTXFOLD_WIDE(_block, 1, ".cta")
__PTXFOLD_WIDE(, 3, "")
__PTXFOLD_WIDE(_system, 4, ".sys")

#endif // __PTXFOLD_NVCC_ATOMICS_H__
