//===- Arithmetic.h - Passes that make arithmetic cheaper -------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each is described in its own file, and returns whether it changed anything.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ARITHMETIC_ARITHMETIC_H
#define PTXFOLD_ARITHMETIC_ARITHMETIC_H

#include "Support/LoopAnalyses.h"

namespace llvm {

namespace ptxfold {

bool narrowDivisions(Function &F, const LoopAnalyses &Analyses);
bool divideShortDividends(Function &F, const LoopAnalyses &Analyses);
bool guardWideDivisions(Function &F, const LoopAnalyses &Analyses);
bool divideByReciprocals(Function &F, const LoopAnalyses &Analyses);
bool combineArithmetic(Function &F, const LoopInfo &LI);
bool selectConstants(Function &F);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ARITHMETIC_ARITHMETIC_H
