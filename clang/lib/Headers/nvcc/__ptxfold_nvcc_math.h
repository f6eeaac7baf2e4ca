//===- __ptxfold_nvcc_math.h - Arithmetic that clang lacks ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef __PTXFOLD_NVCC_MATH_H__
#define __PTXFOLD_NVCC_MATH_H__

#pragma clang system_header

// The C has these in place of the operator.
#define fdividef(__a, __b) ((float)(__a) / (float)(__b))
#define fdivide(__a, __b) ((double)(__a) / (double)(__b))
#define __builtin_fdividef fdividef
#define __builtin_fdivide fdivide

// clang's are undefined for some arguments, or have no instruction.
#define __builtin_abs abs
#define __builtin_labs labs
#define __builtin_llabs llabs
#define __builtin_clz __clz
#define __builtin_clzll __clzll
#define __builtin_modf modf
#define __builtin_modff modff
#define __builtin_powi __nv_powi
#define __builtin_powif __nv_powif

// nvcc makes a signalling NaN quiet.
#define __builtin_nans(__tag)                                                  \
  (*(__tag) ? __builtin_nan(__tag) : __builtin_nan("1"))
#define __builtin_nansf(__tag)                                                 \
  (*(__tag) ? __builtin_nanf(__tag) : __builtin_nanf("1"))

__PTXFOLD_BUILTIN double nan(const char *__tag) {
  return __nv_nan((const signed char *)__tag);
}
__PTXFOLD_BUILTIN float nanf(const char *__tag) {
  return __nv_nanf((const signed char *)__tag);
}
__PTXFOLD_BUILTIN int __signbit(double __x) { return __nv_signbitd(__x); }

__PTXFOLD_BUILTIN float __tanhf(float __x) { return __nv_fast_tanhf(__x); }

#define __PTXFOLD_SWAP(__bits, __type)                                         \
  __PTXFOLD_BUILTIN __type __nv_bswap##__bits##_impl(__type __x) {             \
    return __builtin_bswap##__bits(__x);                                       \
  }
__PTXFOLD_SWAP(16, unsigned short)
__PTXFOLD_SWAP(32, unsigned)
__PTXFOLD_SWAP(64, unsigned long long)

// sm_90 has instructions for these. clang's use the emulated video ones.
#if __CUDA_ARCH__ >= 900
typedef short __ptxfold_s16x2 __attribute__((__vector_size__(4)));
typedef unsigned short __ptxfold_u16x2 __attribute__((__vector_size__(4)));
#define __PTXFOLD_HALVES(__type, __x)                                          \
  ((__ptxfold_##__type##16x2)(unsigned)(__x))
#define __PTXFOLD_CHOOSE(__which, __type, __a, __b)                            \
  ((unsigned)__builtin_elementwise_##__which(__PTXFOLD_HALVES(__type, __a),    \
                                             __PTXFOLD_HALVES(__type, __b)))
#define __vadd2(__a, __b)                                                      \
  ((unsigned)(__PTXFOLD_HALVES(u, __a) + __PTXFOLD_HALVES(u, __b)))
#define __vmaxs2(__a, __b) __PTXFOLD_CHOOSE(max, s, __a, __b)
#define __vmaxu2(__a, __b) __PTXFOLD_CHOOSE(max, u, __a, __b)
#define __vmins2(__a, __b) __PTXFOLD_CHOOSE(min, s, __a, __b)
#define __vminu2(__a, __b) __PTXFOLD_CHOOSE(min, u, __a, __b)
#endif

// sm_100 computes with two floats in one register.
#define __PTXFOLD_PACKED(__opcode, __operands, ...)                            \
  if (__nvvm_reflect("__CUDA_FTZ"))                                            \
    __asm__(__opcode ".ftz.f32x2 " __operands                                  \
            : "=l"(*(long *)&__a)                                              \
            : __VA_ARGS__);                                                    \
  else                                                                         \
    __asm__(__opcode ".f32x2 " __operands                                      \
            : "=l"(*(long *)&__a)                                              \
            : __VA_ARGS__);                                                    \
  return __a;
#define __PTXFOLD_PAIRS(__mode, __ptx)                                         \
  __PTXFOLD_BUILTIN struct float2 __fadd2_##__mode##_impl(struct float2 __a,   \
                                                          struct float2 __b){  \
      __PTXFOLD_PACKED("add" __ptx, "%0, %1, %2;", "l"(*(long *)&__a),         \
                       "l"(*(long *)&__b))} __PTXFOLD_BUILTIN struct float2    \
      __fmul2_##__mode##_impl(struct float2 __a,                               \
                              struct float2 __b){__PTXFOLD_PACKED(             \
          "mul" __ptx, "%0, %1, %2;", "l"(*(long *)&__a),                      \
          "l"(*(long *)&__b))} __PTXFOLD_BUILTIN struct float2                 \
          __ffma2_##__mode##_impl(struct float2 __a, struct float2 __b,        \
                                  struct float2 __c) {                         \
    __PTXFOLD_PACKED("fma" __ptx, "%0, %1, %2, %3;", "l"(*(long *)&__a),       \
                     "l"(*(long *)&__b), "l"(*(long *)&__c))                   \
  }
#if __CUDA_ARCH__ >= 1000
__PTXFOLD_PAIRS(rn, ".rn")
__PTXFOLD_PAIRS(rz, ".rz")
__PTXFOLD_PAIRS(rd, ".rm")
__PTXFOLD_PAIRS(ru, ".rp")
#endif

#endif // __PTXFOLD_NVCC_MATH_H__
