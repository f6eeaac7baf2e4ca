//===- __ptxfold_nvcc.h - The words and types of nvcc's C -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This comes before the C that cicc writes. The words that C has no meaning for
// are defined away here, and Prepare.cpp applies them to the IR.
//
//===----------------------------------------------------------------------===//

#ifndef __PTXFOLD_NVCC_H__
#define __PTXFOLD_NVCC_H__

#pragma clang system_header

// The C uses the toolkit's vector types and enumerations without defining them.
#include <builtin_types.h>

#undef __constant__
#undef __device__
#undef __device_builtin__
#undef __global__
#undef __launch_bounds__
#undef __managed__
#undef __shared__

#define __constant__
#define __device__
#define ___device__(...) __VA_ARGS__
#define __global__
#define __launch_bounds__(...)
#define __managed__
#define __no_sc__
#define __shared__
#define __var_used__ __attribute__((used))

// These mark a kernel's parameter that is written, or whose address is taken.
#define __val_param(__name) __name
#define __copy_param(...)

// nvcc evaluates the condition. clang would drop one that calls a function.
#define __builtin_assume(...)                                                  \
  ({                                                                           \
    _Bool __holds = (__VA_ARGS__);                                             \
    __builtin_assume(__holds);                                                 \
  })

// C++ lets a program use this as a name.
#define restrict __ptxfold_restrict

// See BuiltinVariables.cpp and Tolerance.cpp.
extern const struct uint3 threadIdx, blockIdx;
extern const struct dim3 blockDim, gridDim;
extern const int warpSize;

// See Translate.cpp.
struct __attribute__((aligned(16))) __ptxfold_long_double {
  unsigned long __words[2];
};

// A va_list has the host's size. Its first word is the device's pointer.
typedef struct {
  void *__words[3];
} __ptxfold_va_list[1];
#define __builtin_va_list __ptxfold_va_list
#define __builtin_va_start(__list, __last)                                     \
  __builtin_va_start(*(char **)(__list), __last)
#define __builtin_va_arg(__list, ...)                                          \
  __builtin_va_arg(*(char **)(__list), __VA_ARGS__)
#define __builtin_va_copy(__to, __from) (*(char **)(__to) = *(char **)(__from))
#define __builtin_va_end(__list) ((void)0)

#endif // __PTXFOLD_NVCC_H__
