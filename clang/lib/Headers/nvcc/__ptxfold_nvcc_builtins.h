//===- __ptxfold_nvcc_builtins.h - The functions that cicc has built in ---===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// nvcc's C calls these without defining them. clang's own headers have most of
// them, over libdevice, and can be read as C. They get the same corrections
// as under ptxfold-clang++.
//
//===----------------------------------------------------------------------===//

#ifndef __PTXFOLD_NVCC_BUILTINS_H__
#define __PTXFOLD_NVCC_BUILTINS_H__

#pragma clang system_header

// These are the functions that --use_fast_math replaces.
#ifdef __PTXFOLD_FAST_MATH__
#define __CLANG_GPU_APPROX_TRANSCENDENTALS__
#endif

#define __CUDA__
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define CUDA_VERSION 12000
#define INT_MAX __INT_MAX__
#define INT_MIN (-__INT_MAX__ - 1)

#include <__clang_cuda_libdevice_declares.h>
float __nv_fast_tanhf(float);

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

#pragma clang attribute push(__attribute__((__nodebug__)),                     \
                             apply_to = hasType(functionType))
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>
#pragma clang attribute pop
#undef CUDA_VERSION
#undef HUGE_VAL
#undef HUGE_VALF
#undef INT_MAX
#undef INT_MIN

// Where the C has a prototype of its own, the types must be the same.
#define __PTXFOLD_BUILTIN                                                      \
  static __inline__ __attribute__((__always_inline__, __nodebug__))

#include <__ptxfold_nvcc_atomics.h>
#include <__ptxfold_nvcc_images.h>
#include <__ptxfold_nvcc_math.h>
#include <__ptxfold_nvcc_memory.h>
#include <__ptxfold_nvcc_runtime.h>
#include <__ptxfold_nvcc_threads.h>

#endif // __PTXFOLD_NVCC_BUILTINS_H__
