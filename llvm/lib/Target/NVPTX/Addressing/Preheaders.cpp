//===- Preheaders.cpp - Set-up behind a loop's guard ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Addressing/Preheaders.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

void ptxfold::fillPreheader(const Loop &L) {
  BasicBlock *Preheader = L.getLoopPreheader();
  BasicBlock *Guard = Preheader ? Preheader->getSinglePredecessor() : nullptr;
  if (!Guard || Preheader->sizeWithoutDebug() > 1)
    return;
  auto IsBehindGuard = [&](const User *U) {
    const BasicBlock *BB = cast<Instruction>(U)->getParent();
    return BB == Preheader || L.contains(BB);
  };
  for (Instruction &I : make_early_inc_range(reverse(*Guard)))
    if (isa<BinaryOperator, CastInst>(I) && all_of(I.users(), IsBehindGuard))
      I.moveBefore(Preheader->getFirstInsertionPt());
}
