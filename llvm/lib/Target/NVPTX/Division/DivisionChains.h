//===- DivisionChains.h - One guard for 64-bit divisions ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A flat 64-bit index is split into coordinates by a chain of divisions, each a
// subroutine, though the numbers nearly always fit in 32 bits:
//
//   x = i % w;  t = i / w;  y = t % h;  z = t / h;
//
// No result exceeds its dividend, so one test, `(i | w | h) >> 32 == 0`, lets
// the whole chain be computed in 32 bits. LLVM's own bypass tests each division
// by itself and multiplies remainders out in 64 bits; it gets the lone ones.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_DIVISION_DIVISIONCHAINS_H
#define PTXFOLD_DIVISION_DIVISIONCHAINS_H

#include "Support/LoopAnalyses.h"

namespace llvm::ptxfold {

/// Gives 64-bit divisions a 32-bit path.
bool guardWideDivisions(Function &F, const LoopAnalyses &Analyses);

} // namespace llvm::ptxfold

#endif // PTXFOLD_DIVISION_DIVISIONCHAINS_H
