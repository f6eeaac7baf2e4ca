//===- VeiledBugs.h - ptxas's known bugs, in disguise -----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each pattern that ptxas miscompiles, written so that it appears only after
// ptxas has simplified the code. With i a counter from 0, max(max(a, -b), c)
// may become
//
//   max(max(a, i - b) ^ i, c)
//
// These kernels look for holes in the workarounds.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_VEILEDBUGS_H
#define PTXFOLD_UTILS_GENERATE_VEILEDBUGS_H

#include "SASSExpressions.h"

namespace ptxfold::generate {

/// Emits one pattern, and returns its 32-bit result. ptxas can find each i32 in
/// \p Zeros to be zero. \p Scratch may be written.
llvm::Value *emitVeiledBug(llvm::IRBuilderBase &B, Random &R,
                           SASSExpressions &E,
                           llvm::ArrayRef<llvm::Value *> Zeros,
                           llvm::Value *Scratch);

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_VEILEDBUGS_H
