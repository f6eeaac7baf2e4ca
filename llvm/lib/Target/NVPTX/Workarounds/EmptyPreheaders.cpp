//===- EmptyPreheaders.cpp - ptxas reloads a descriptor -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: where a divergent branch leads straight into a loop, ptxas copies
// the memory descriptor to uniform registers in every iteration. That adds four
// instructions to a grid-stride saxpy. The result is right, but slower.
//
// Seen in: ptxas 12.9, for sm_90.
//
// Test: test/Addressing/loops.ll.
//
// Any instruction between the branch and the loop prevents it. If a preheader
// is empty, values that its predecessor computes only for the loop are
// therefore moved into it.
//
//===----------------------------------------------------------------------===//

#include "Workarounds/Workarounds.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;

static void fillPreheader(const Loop &L) {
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

bool ptxfold::fillEmptyPreheaders(const LoopInfo &LI) {
  for (const Loop *L : LI.getLoopsInPreorder())
    fillPreheader(*L);
  return !LI.empty();
}
