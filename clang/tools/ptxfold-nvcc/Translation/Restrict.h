//===- Restrict.h - Restricted local variables ----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// clang drops __restrict__ from a local variable. So the C gets an annotation,
// which becomes the markers that ptxfold-restrict-scopes reads:
//
//   { float *__restrict__ x;
//     x = p;                     x = launder(p); __ptxfold_restrict(x, 7);
//     ...                   =>   ...
//   }                            __ptxfold_restrict_end(7);
//
// nvcc ignores the qualifier on a field, and so does PTXFold.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_TRANSLATION_RESTRICT_H
#define PTXFOLD_NVCC_TRANSLATION_RESTRICT_H

#include "Source/DeviceC.h"

namespace llvm {
class Module;
} // namespace llvm

namespace ptxfold::nvcc {

constexpr llvm::StringLiteral AnnotatedRestrict =
    "__restrict__ __attribute__((annotate(\"ptxfold.restrict\")))";

/// The qualifier of \p Variable to replace with AnnotatedRestrict, or null.
const Token *restrictQualifierOf(const Local &Variable);

/// Replaces the annotations in \p M, which is not optimized yet.
void markRestrictedLocals(llvm::Module &M);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_TRANSLATION_RESTRICT_H
