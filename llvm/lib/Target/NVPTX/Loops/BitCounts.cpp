//===- BitCounts.cpp - Loops that count set bits --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   do { n += step; w &= w - 1; } while (w);   =>   n += step * max(popc(w), 1)
//
// The loop must be one block with no side effects, and only its counters may be
// used after it. LLVM's loop-idiom pass knows this loop too, but asks the stock
// cost model, which calls population count slow.
//
//===----------------------------------------------------------------------===//

#include "Loops/Loops.h"
#include "Support/RewriteRemark.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

/// The word that loses its lowest set bit in each trip of \p L, until it is 0.
static PHINode *clearedWord(const Loop &L) {
  BasicBlock *Body = L.getHeader();
  CmpPredicate Test;
  Value *Next, *Word;
  BasicBlock *IfTrue, *IfFalse;
  if (L.getNumBlocks() != 1 ||
      !match(Body->getTerminator(),
             m_Br(m_ICmp(Test, m_Value(Next), m_Zero()), IfTrue, IfFalse)) ||
      IfTrue == IfFalse ||
      Test != (IfTrue == Body ? CmpInst::ICMP_NE : CmpInst::ICMP_EQ) ||
      !match(Next,
             m_c_And(m_Value(Word), m_Add(m_Deferred(Word), m_AllOnes()))))
    return nullptr;
  auto *Phi = dyn_cast<PHINode>(Word);
  return Phi && Phi->getParent() == Body &&
                 Phi->getIncomingValueForBlock(Body) == Next
             ? Phi
             : nullptr;
}

/// The phi that \p I advances by a constant in each trip, if any.
static PHINode *counterAdvancedBy(Instruction &I) {
  if (!match(&I, m_Add(m_Value(), m_ConstantInt())))
    return nullptr;
  auto *Phi = dyn_cast<PHINode>(I.getOperand(0));
  return Phi && Phi->getParent() == I.getParent() &&
                 Phi->getIncomingValueForBlock(I.getParent()) == &I
             ? Phi
             : nullptr;
}

/// isUsedOutsideOfBlock would take a use in an exit's phi for one in the loop.
static bool isUsedAfterLoop(const Instruction &I) {
  return any_of(I.users(), [&](const User *U) {
    return cast<Instruction>(U)->getParent() != I.getParent();
  });
}

static bool onlyCounts(BasicBlock &Body) {
  return all_of(Body, [&](Instruction &I) {
    return !I.mayHaveSideEffects() && !isa<CallBase>(I) &&
           (!isUsedAfterLoop(I) || counterAdvancedBy(I));
  });
}

static void replaceLoop(Loop &L, PHINode &Word, const LoopAnalyses &Analyses) {
  ScalarEvolution &SE = Analyses.SE;
  BasicBlock *Preheader = L.getLoopPreheader(), *Body = L.getHeader();
  IRBuilder<> Builder(Preheader->getTerminator());
  Value *Start = Word.getIncomingValueForBlock(Preheader);
  Value *Trips = Builder.CreateUnaryIntrinsic(Intrinsic::ctpop, Start);
  if (!SE.isLoopEntryGuardedByCond(&L, CmpInst::ICMP_NE, SE.getSCEV(Start),
                                   SE.getZero(Start->getType())))
    Trips = Builder.CreateBinaryIntrinsic(
        Intrinsic::umax, Trips, ConstantInt::get(Trips->getType(), 1));

  SE.forgetTopmostLoop(&L);
  for (Instruction &I : *Body)
    if (PHINode *Counter = counterAdvancedBy(I)) {
      Value *Distance = Builder.CreateMul(
          Builder.CreateZExtOrTrunc(Trips, I.getType()), I.getOperand(1));
      I.replaceUsesOutsideBlock(
          Builder.CreateAdd(Counter->getIncomingValueForBlock(Preheader),
                            Distance),
          Body);
    }
  remarkOnRewrite(*Body->getTerminator(), "bit-count",
                  "loop is replaced with a population count");
  deleteDeadLoop(&L, &Analyses.DT, &SE, &Analyses.LI);
}

bool ptxfold::replaceBitCountLoops(const LoopAnalyses &Analyses) {
  bool Changed = false;
  for (Loop *L : Analyses.LI.getLoopsInPreorder()) {
    if (!clearedWord(*L) || !onlyCounts(*L->getHeader()))
      continue;
    Changed |= simplifyLoop(L, &Analyses.DT, &Analyses.LI, &Analyses.SE,
                            &Analyses.Assumptions, /*MSSAU=*/nullptr,
                            /*PreserveLCSSA=*/false);
    if (PHINode *Word = clearedWord(*L); Word && L->isLoopSimplifyForm()) {
      replaceLoop(*L, *Word, Analyses);
      Changed = true;
    }
  }
  return Changed;
}
