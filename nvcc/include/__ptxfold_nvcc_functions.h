//===- __ptxfold_nvcc_functions.h - What clang's CUDA lacks ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Functions that nvcc declares and clang's CUDA headers do not. Only the
// device's side is compiled, so a host function needs no body.
//
//===----------------------------------------------------------------------===//

#ifndef __PTXFOLD_NVCC_FUNCTIONS_H__
#define __PTXFOLD_NVCC_FUNCTIONS_H__

__host__ int min(int, int);
__host__ int max(int, int);

// clang declares these for the device, and does not define them.
__PTXFOLD_INLINE double nan(const char *__tag) {
  return __nv_nan((const signed char *)__tag);
}
__PTXFOLD_INLINE float nanf(const char *__tag) {
  return __nv_nanf((const signed char *)__tag);
}

#if __CUDA_ARCH__ >= 750
extern "C" __device__ float __nv_fast_tanhf(float);
__PTXFOLD_INLINE float __tanhf(float __x) { return __nv_fast_tanhf(__x); }
#endif

// An access with a cache operator moves any type as words of its size.
#define __PTXFOLD_LOAD(__op)                                                   \
  template <class _Tp> __PTXFOLD_INLINE _Tp __ld##__op(const _Tp *__p) {       \
    unsigned long long __w[2];                                                 \
    if (sizeof(_Tp) == 16)                                                     \
      asm volatile("ld.global." #__op ".v2.b64 {%0, %1}, [%2];"                \
                   : "=l"(__w[0]), "=l"(__w[1])                                \
                   : "l"(__p)                                                  \
                   : "memory");                                                \
    else                                                                       \
      asm volatile("ld.global." #__op ".u%2 %0, [%1];"                         \
                   : "=l"(__w[0])                                              \
                   : "l"(__p), "n"(8 * sizeof(_Tp))                            \
                   : "memory");                                                \
    _Tp __result;                                                              \
    __builtin_memcpy(&__result, __w, sizeof(_Tp));                             \
    return __result;                                                           \
  }
#define __PTXFOLD_STORE(__op)                                                  \
  template <class _Tp>                                                         \
  __PTXFOLD_INLINE void __st##__op(_Tp *__p, __PTXFOLD_VALUE __v) {            \
    unsigned long long __w[2] = {};                                            \
    __builtin_memcpy(__w, &__v, sizeof(_Tp));                                  \
    if (sizeof(_Tp) == 16)                                                     \
      asm volatile("st.global." #__op ".v2.b64 [%0], {%1, %2};"                \
                   :                                                           \
                   : "l"(__p), "l"(__w[0]), "l"(__w[1])                        \
                   : "memory");                                                \
    else                                                                       \
      asm volatile("st.global." #__op ".u%2 [%0], %1;"                         \
                   :                                                           \
                   : "l"(__p), "l"(__w[0]), "n"(8 * sizeof(_Tp))               \
                   : "memory");                                                \
  }
__PTXFOLD_LOAD(ca)
__PTXFOLD_LOAD(lu)
__PTXFOLD_STORE(cg)
__PTXFOLD_STORE(cs)
__PTXFOLD_STORE(wb)

// clang has these for the other types.
#define __PTXFOLD_LOAD_UNSIGNED_LONG(__name)                                   \
  __PTXFOLD_INLINE unsigned long __name(const unsigned long *__p) {            \
    return __name((const unsigned long long *)__p);                            \
  }
__PTXFOLD_LOAD_UNSIGNED_LONG(__ldcg)
__PTXFOLD_LOAD_UNSIGNED_LONG(__ldcs)
__PTXFOLD_LOAD_UNSIGNED_LONG(__ldcv)
__PTXFOLD_INLINE void __stwt(long *__p, long __v) {
  __stwt((long long *)__p, __v);
}
__PTXFOLD_INLINE void __stwt(unsigned long *__p, unsigned long __v) {
  __stwt((unsigned long long *)__p, __v);
}

// The toolkit's inline functions call these.
#define __PTXFOLD_BUILTIN                                                      \
  extern "C" __device__ inline __attribute__((always_inline))
__PTXFOLD_BUILTIN unsigned short __nv_bswap16_impl(unsigned short __x) {
  return __builtin_bswap16(__x);
}
__PTXFOLD_BUILTIN unsigned __nv_bswap32_impl(unsigned __x) {
  return __builtin_bswap32(__x);
}
__PTXFOLD_BUILTIN unsigned long long __nv_bswap64_impl(unsigned long long __x) {
  return __builtin_bswap64(__x);
}
__PTXFOLD_BUILTIN unsigned __nv_isGridConstant_impl(const void *__p) {
  unsigned __result;
  asm("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }"
      : "=r"(__result)
      : "l"(__p));
  return __result;
}

#endif // __PTXFOLD_NVCC_FUNCTIONS_H__
