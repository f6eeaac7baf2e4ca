//===- curand_mtgp32_kernel.h - cuRAND is optional ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// clang's CUDA header includes this one, but nvcc works without cuRAND.
//
//===----------------------------------------------------------------------===//

#if __has_include_next(<curand_mtgp32_kernel.h>)
#include_next <curand_mtgp32_kernel.h>
#endif
