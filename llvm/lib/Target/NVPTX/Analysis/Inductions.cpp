//===- Inductions.cpp - Induction variables with a constant step ----------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Inductions.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

std::optional<InductionVariable> ptxfold::matchInduction(PHINode &Phi,
                                                         const Loop &L) {
  Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
  const APInt *Step;
  if (!Phi.getType()->isIntegerTy() ||
      !match(Next, m_Add(m_Specific(&Phi), m_APInt(Step))))
    return std::nullopt;
  return InductionVariable{
      &Phi, cast<BinaryOperator>(Next),
      &Phi.getOperandUse(Phi.getBasicBlockIndex(L.getLoopPredecessor())),
      *Step};
}
