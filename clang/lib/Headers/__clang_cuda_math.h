//===- __clang_cuda_math.h - nvcc's scalbln -------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With an exponent that is not an int, clang's scalbln makes zero or infinity
// of every number, even a NaN. This wraps clang's header of the same name, and
// replaces that function.
//
//===----------------------------------------------------------------------===//

#ifndef __PTXFOLD_CUDA_MATH_H__
#define __PTXFOLD_CUDA_MATH_H__

#pragma clang system_header

// OpenMP uses clang's header too, but is not CUDA.
#ifdef __OPENMP_NVPTX__
#include_next <__clang_cuda_math.h>
#else

#define scalbln __ptxfold_inexact_scalbln
#define scalblnf __ptxfold_inexact_scalblnf
#include_next <__clang_cuda_math.h>
#undef scalbln
#undef scalblnf

static __device__ inline __attribute__((always_inline)) int
__ptxfold_clamp_exponent(long __n) {
  return __n > INT_MAX ? INT_MAX : __n < INT_MIN ? INT_MIN : __n;
}
static __device__ inline __attribute__((always_inline)) double
scalbln(double __x, long __n) {
  return scalbn(__x, __ptxfold_clamp_exponent(__n));
}
static __device__ inline __attribute__((always_inline)) float
scalblnf(float __x, long __n) {
  return scalbnf(__x, __ptxfold_clamp_exponent(__n));
}

#endif // __OPENMP_NVPTX__
#endif // __PTXFOLD_CUDA_MATH_H__
