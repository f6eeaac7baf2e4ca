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
#include <limits.h>

#include <__clang_cuda_libdevice_declares.h>

#ifdef __PTXFOLD_FAST_MATH__
#define __nv_expf __nv_fast_expf
#define __nv_exp10f __nv_fast_exp10f
#define __nv_log10f __nv_fast_log10f
#define __nv_powf __nv_fast_powf
#define __nv_tanf __nv_fast_tanf
#endif

#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>
#undef CUDA_VERSION

// The C has these in place of the operator.
#define fdividef(__a, __b) ((float)(__a) / (float)(__b))
#define fdivide(__a, __b) ((double)(__a) / (double)(__b))
#define __builtin_fdividef fdividef
#define __builtin_fdivide fdivide

#define memcpy(...) __builtin_memcpy(__VA_ARGS__)
#define memset(...) __builtin_memset(__VA_ARGS__)
#define printf(...) __builtin_printf(__VA_ARGS__)
#define __gen_nvvm_memcpy __builtin_memcpy
#define __gen_nvvm_memcpy_aligned4 __builtin_memcpy

#endif // __PTXFOLD_NVCC_BUILTINS_H__
