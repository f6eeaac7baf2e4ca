//===- Hoisting.h - Where to compute a loop-invariant value ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ANALYSIS_HOISTING_H
#define PTXFOLD_ANALYSIS_HOISTING_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

namespace llvm::ptxfold {

/// Moves the insertion point \p Place out of each enclosing loop, innermost
/// first, for as long as \p IsInvariantIn holds. A loop needs no preheader, so
/// what is inserted there must be safe to speculate.
inline Instruction *
hoistOutOfLoops(Instruction *Place, const DominatorTree &DT, const LoopInfo &LI,
                function_ref<bool(const Loop &)> IsInvariantIn) {
  for (const Loop *L = LI.getLoopFor(Place->getParent());
       L && IsInvariantIn(*L); L = LI.getLoopFor(Place->getParent()))
    Place = DT[L->getHeader()]->getIDom()->getBlock()->getTerminator();
  return Place;
}

} // namespace llvm::ptxfold

#endif // PTXFOLD_ANALYSIS_HOISTING_H
