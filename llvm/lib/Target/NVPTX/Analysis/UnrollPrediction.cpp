//===- UnrollPrediction.cpp - Which loops ptxas will unroll ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/UnrollPrediction.h"
#include "Analysis/LoopBody.h"
#include "Support/MachineModel.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::ptxfold;

std::optional<InductionVariable> ptxfold::unrollableCounter(const Loop &L) {
  ICmpInst *Exit = L.getLatchCmpInst();
  if (!L.isInnermost() || hasUnrollTransformation(&L) & TM_Disable || !Exit ||
      !L.getExitingBlock() || !L.getLoopPredecessor())
    return std::nullopt;
  for (PHINode &Phi : L.getHeader()->phis()) {
    std::optional<InductionVariable> Counter = matchInduction(Phi, L);
    if (!Counter)
      continue;
    for (unsigned N : {0, 1})
      if ((Exit->getOperand(N) == Counter->Next ||
           Exit->getOperand(N) == &Phi) &&
          L.isLoopInvariant(Exit->getOperand(1 - N)))
        return Counter;
  }
  return std::nullopt;
}

bool ptxfold::hasKnownTripCount(const Loop &L,
                                const InductionVariable &Counter) {
  return isa<Constant>(Counter.Start->get()) &&
         isa<Constant>(L.getLatchCmpInst()->getOperand(1));
}

/// ptxas often misses the count of such a loop, unless it is nested. Selection
/// inverts the comparison only if the exit comes next.
static bool repeatsOnFalse(const Loop &L) {
  BasicBlock *Latch = L.getLoopLatch();
  return !is_contained({L.getHeader(), Latch->getNextNode()},
                       Latch->getTerminator()->getSuccessor(0));
}

bool ptxfold::ptxasWillUnroll(const Loop &L, const MachineModel &Model,
                              function_ref<bool(const Instruction &)> Remains) {
  std::optional<InductionVariable> Counter = unrollableCounter(L);
  if (!Counter)
    return false;
  if (L.isOutermost() && repeatsOnFalse(L))
    return false;
  bool KnownCount = hasKnownTripCount(L, *Counter);
  unsigned Size = 0;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB)
      if (Remains(I) && takesInstruction(I))
        Size += isSlowLoad(I) && !KnownCount ? Model.SlowLoadSize : 1;
  return Size <= (KnownCount ? Model.MaxUnrolledSizeWithKnownCount
                             : Model.MaxUnrolledSize);
}
