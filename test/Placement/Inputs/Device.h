//===- Device.h - The little of CUDA that these tests use -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include <__clang_cuda_builtin_vars.h>

#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __grid_constant__ __attribute__((grid_constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __isGlobal __nvvm_isspacep_global
#define __isShared __nvvm_isspacep_shared
#define KERNEL extern "C" __attribute__((global)) void
