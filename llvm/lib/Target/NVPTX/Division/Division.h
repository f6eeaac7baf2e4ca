//===- Division.h - Passes that make divisions cheaper ----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The machine has no divider. Each pass is described in its own file.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_DIVISION_DIVISION_H
#define PTXFOLD_DIVISION_DIVISION_H

#include "Support/LoopAnalyses.h"

namespace llvm::ptxfold {

bool divideShortDividends(Function &F, const LoopAnalyses &Analyses);
bool guardWideDivisions(Function &F, const LoopAnalyses &Analyses);
bool divideByReciprocals(Function &F, const LoopAnalyses &Analyses);

} // namespace llvm::ptxfold

#endif // PTXFOLD_DIVISION_DIVISION_H
