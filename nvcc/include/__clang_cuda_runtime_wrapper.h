//===- __clang_cuda_runtime_wrapper.h - nvcc's dialect --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxfold-nvcc puts this directory first on the system include path. The header
// wraps PTXFold's and clang's, and adds what nvcc has built in or includes by
// itself.
//
//===----------------------------------------------------------------------===//

#ifndef __PTXFOLD_NVCC_DIALECT_H__
#define __PTXFOLD_NVCC_DIALECT_H__

#pragma clang system_header

// clang replaces only some of the functions that --use_fast_math does.
#ifdef __PTXFOLD_FAST_MATH__
#define __nv_expf __nv_fast_expf
#define __nv_exp10f __nv_fast_exp10f
#define __nv_log10f __nv_fast_log10f
#define __nv_powf __nv_fast_powf
#define __nv_tanf __nv_fast_tanf
#if __CUDA_ARCH__ >= 750
#define __nv_tanhf __nv_fast_tanhf
#endif
#endif

// With NDEBUG, libcu++ declares this for both sides, which conflicts with the
// overloads of clang and the C library.
#ifdef NDEBUG
#define __assert_fail __ptxfold_assert_fail
#endif

// clang would fold a shift by its constant to poison. See Tolerance.cpp.
#define warpSize __ptxfold_constant_warp_size
#include <__clang_cuda_builtin_vars.h>
#undef warpSize
extern __attribute__((device))
const int warpSize __asm__("__ptxfold_warp_size");

#include_next <__clang_cuda_runtime_wrapper.h>

#include <assert.h>
#include <new>
#include <stdio.h>
#include <time.h>

#ifdef NDEBUG
#undef __assert_fail
extern "C" __host__ __device__ inline __attribute__((noreturn)) void
__assert_fail(const char *__message, const char *__file, unsigned __line,
              const char *__function) noexcept {
  __assertfail(__message, __file, __line, __function, sizeof(char));
  __builtin_trap();
}
#endif

#define __PTXFOLD_INLINE static __device__ inline __attribute__((always_inline))
// _Tp without qualifiers, in a form that takes no part in deduction.
template <class _Tp> struct __ptxfold_value {
  typedef __remove_cv(_Tp) __type;
};
#define __PTXFOLD_VALUE typename __ptxfold_value<_Tp>::__type

#include <__ptxfold_nvcc_atomics.h>
#include <__ptxfold_nvcc_functions.h>

// The IR does not tell these from other variables. See Prepare.cpp.
#undef __managed__
#define __managed__ __attribute__((device, annotate("ptxfold.managed")))

#endif // __PTXFOLD_NVCC_DIALECT_H__
