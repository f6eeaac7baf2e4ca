//===- Translate.h - From nvcc's C to clang's -------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// nvcc's C is GNU C with a few forms of its own. Macros in __ptxfold_nvcc.h
// deal with most of them, and this file with the rest:
//
//   #pragma unroll 2147483647      =>   #pragma unroll
//   popcount(x), never declared    =>   __builtin_popcount(x)
//   "mov.u32 %0, %laneid;"         =>   "mov.u32 %0, %%laneid;"
//   struct Empty {};               =>   struct Empty { char __ptxfold_byte; };
//   enum Side { Left, Right };     =>   enum Side : int { Left, Right };
//
// Every token stays on its line, so that an error can be traced to a function.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_TRANSLATION_TRANSLATE_H
#define PTXFOLD_NVCC_TRANSLATION_TRANSLATE_H

#include "Source/DeviceC.h"
#include "llvm/ADT/DenseSet.h"

namespace ptxfold::nvcc {

/// The text of \p C for clang. The functions \p LeftOut are only declared,
/// and the items \p Erased are not there at all.
std::string translate(const DeviceC &C, const Unsupported &LeftOut,
                      const llvm::DenseSet<const Item *> &Erased);

/// The header that must come before that text.
std::string prelude(const DeviceC &C);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_TRANSLATION_TRANSLATE_H
