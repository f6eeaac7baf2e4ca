//===- Reciprocals.h - Division by a shared reciprocal --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Indices are split by run-time sizes: `y = i / width`. The machine has no
// divider, so ptxas multiplies by a reciprocal, corrects the quotient twice and
// tests for a zero divisor. Here the divisor is not zero, the quotient is
// corrected once, and a reciprocal is worked out once, before any loop.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_DIVISION_RECIPROCALS_H
#define PTXFOLD_DIVISION_RECIPROCALS_H

#include "Support/LoopAnalyses.h"

namespace llvm::ptxfold {

/// Expands each 32-bit division and remainder by a run-time value.
bool divideByReciprocals(Function &F, const LoopAnalyses &Analyses);

} // namespace llvm::ptxfold

#endif // PTXFOLD_DIVISION_RECIPROCALS_H
