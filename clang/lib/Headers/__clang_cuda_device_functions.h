//===- __clang_cuda_device_functions.h - nvcc's clock ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// clang's clock() is a 32-bit int, which wraps within seconds. nvcc's has 64
// bits. This wraps clang's header of the same name, and replaces that function.
//
//===----------------------------------------------------------------------===//

#ifndef __PTXFOLD_CUDA_DEVICE_FUNCTIONS_H__
#define __PTXFOLD_CUDA_DEVICE_FUNCTIONS_H__

#pragma clang system_header

// OpenMP uses clang's header too, but is not CUDA.
#ifdef __OPENMP_NVPTX__
#include_next <__clang_cuda_device_functions.h>
#else

#define clock __ptxfold_short_clock
#include_next <__clang_cuda_device_functions.h>
#undef clock

static __device__ inline __attribute__((always_inline)) long clock() {
  return clock64();
}

#endif // __OPENMP_NVPTX__
#endif // __PTXFOLD_CUDA_DEVICE_FUNCTIONS_H__
