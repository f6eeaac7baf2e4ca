//===- Reciprocals.h - Division by a shared reciprocal --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Indices are split by run-time sizes. The machine has no divider, so ptxas
// multiplies by a reciprocal, corrects the quotient twice and tests for a zero
// divisor. Here the reciprocal is computed once for each divisor, outside
// loops, and the quotient is corrected once:
//
//   y = i / w;    =>    z = about 2^32 / w;
//                       y = mulhi(i, z);
//                       y += i - y * w >= w;
//
// The operands must have 32 bits, and the divisor must not be a constant.
// Division by zero is undefined behavior, so nothing tests for it.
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
