//===- __clang_cuda_cmath.h - Corrects pow --------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With an int exponent, clang's pow multiplies repeatedly, so its error grows
// with the exponent, and it returns a float for a float. C++ and nvcc convert
// both operands to double. This wraps clang's header of the same name.
//
//===----------------------------------------------------------------------===//

#ifndef __PTXFOLD_CUDA_CMATH_H__
#define __PTXFOLD_CUDA_CMATH_H__

#pragma clang system_header

// OpenMP uses clang's header too, but is not CUDA.
#ifdef __OPENMP_NVPTX__
#include_next <__clang_cuda_cmath.h>
#else

// Overload resolution prefers a function that has enable_if. These come first
// so that clang's header brings them into namespace std.
#define __PTXFOLD_POWER(__type)                                                \
  static __device__ inline __attribute__((always_inline)) double pow(          \
      __type __base, int __exponent) __attribute__((enable_if(true, ""))) {    \
    return __nv_pow(__base, __exponent);                                       \
  }
__PTXFOLD_POWER(float)
__PTXFOLD_POWER(double)
#undef __PTXFOLD_POWER

#include_next <__clang_cuda_cmath.h>

#endif // __OPENMP_NVPTX__
#endif // __PTXFOLD_CUDA_CMATH_H__
