//===- LoopCounters.cpp - One counter for a loop --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This is the part of loop strength reduction that is not about addresses.
//
//===----------------------------------------------------------------------===//

#include "Loops/LoopCounters.h"
#include "Analysis/Inductions.h"
#include "Analysis/Liveness.h"
#include "Analysis/Uniformity.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

static void compareInstead(ICmpInst &Exit, Value *Next, Value *Last) {
  Exit.setOperand(0, Next);
  Exit.setOperand(1, Last);
  Exit.dropPoisonGeneratingFlags();
}

/// Whether \p C has more uses than its own increment and \p Also others.
static bool hasOtherUses(const InductionVariable &C, unsigned Also = 0) {
  return C.Phi->getNumUses() + C.Next->getNumUses() > 2 + Also;
}

static Value *finalValue(const InductionVariable &C, Value *Distance,
                         IRBuilder<> &Builder) {
  return match(C.Start->get(), m_Zero())
             ? Distance
             : Builder.CreateAdd(*C.Start, Distance);
}

/// Ends the loop by an index that moves in step with its counter.
static void countByIndex(ICmpInst &Exit, const InductionVariable &Index,
                         Value *Distance, IRBuilder<> &Builder) {
  // The branch will depend on the index, which may not be poison any more.
  if (!isGuaranteedNotToBeUndefOrPoison(*Index.Start))
    Index.Start->set(Builder.CreateFreeze(*Index.Start));
  Index.Next->dropPoisonGeneratingFlags();
  Exit.moveBefore(Exit.getParent()->getTerminator()->getIterator());
  compareInstead(Exit, Index.Next, finalValue(Index, Distance, Builder));
}

/// Counts what is left, which needs no register for the bound.
static void countDown(const Loop &L, ICmpInst &Exit, APInt Step,
                      Value *Distance, IRBuilder<> &Builder) {
  if (Step.getBitWidth() > 32 && Step.isOne() &&
      computeKnownBits(Distance, Exit.getDataLayout()).countMaxActiveBits() <
          32 &&
      isKnownNonZero(Distance, Exit.getDataLayout())) {
    Distance = Builder.CreateTrunc(Distance, Builder.getInt32Ty());
    Step = Step.trunc(32);
  }
  Type *Ty = Distance->getType();
  PHINode *Left = PHINode::Create(Ty, 2, "left", L.getHeader()->begin());
  Builder.SetInsertPoint(&Exit);
  Value *Next = Builder.CreateAdd(Left, ConstantInt::get(Ty, -Step));
  Left->addIncoming(Distance, L.getLoopPredecessor());
  Left->addIncoming(Next, L.getLoopLatch());
  compareInstead(Exit, Next, ConstantInt::get(Ty, 0));
}

/// The latch's comparison, if the loop ends when it finds a bound reached.
static ICmpInst *equalityExit(const Loop &L) {
  ICmpInst *Exit = L.getLatchCmpInst();
  if (!Exit || !Exit->isEquality() || !Exit->hasOneUse() ||
      Exit->getParent() != L.getLoopLatch() ||
      !L.isLoopInvariant(Exit->getOperand(1)))
    return nullptr;
  unsigned WhenEqual = Exit->getPredicate() == CmpInst::ICMP_EQ ? 0 : 1;
  return L.contains(Exit->getParent()->getTerminator()->getSuccessor(WhenEqual))
             ? nullptr
             : Exit;
}

/// Leaves the old counter dead.
static void simplifyLoopCounter(const Loop &L) {
  ICmpInst *Exit = equalityExit(L);
  if (!Exit || !L.getLoopPredecessor())
    return;
  SmallVector<InductionVariable> InStep;
  for (PHINode &Phi : L.getHeader()->phis())
    if (std::optional<InductionVariable> C = matchInduction(Phi, L);
        C && Phi.getNumIncomingValues() == 2)
      InStep.push_back(*C);
  // The test may be of the counter, or of the counter plus a constant.
  Value *Compared = Exit->getOperand(0), *Base = Compared;
  const APInt *Ahead = nullptr;
  if (!match(Compared, m_AddLike(m_Value(Base), m_APInt(Ahead))))
    Base = Compared;
  auto *Tested = find_if(
      InStep, [&](const InductionVariable &C) { return C.Phi == Base; });
  if (Tested == InStep.end())
    return;
  InductionVariable Count = *Tested;
  erase_if(InStep, [&](const InductionVariable &C) {
    return C.Phi->getType() != Count.Phi->getType() || C.Step != Count.Step;
  });

  // How far each has gone after its last increment.
  IRBuilder<> Builder(L.getLoopPredecessor()->getTerminator());
  Value *Distance = Exit->getOperand(1);
  if (!match(Count.Start->get(), m_Zero()))
    Distance = Builder.CreateSub(Distance, *Count.Start);
  if (APInt Behind = Base == Compared ? Count.Step : Count.Step - *Ahead;
      !Behind.isZero())
    Distance = Builder.CreateAdd(Distance, Builder.getInt(Behind));
  if (L.getExitingBlock())
    for (const InductionVariable &C : InStep)
      C.Next->replaceUsesWithIf(finalValue(C, Distance, Builder), [&](Use &U) {
        return !L.contains(cast<Instruction>(U.getUser()));
      });

  if (Compared != Count.Phi && Compared != Count.Next && !Compared->hasOneUse())
    return;
  if (hasOtherUses(Count, /*Also=*/1))
    return;
  // A uniform branch is worth more than a counter.
  auto *Index = find_if(InStep, [&](const InductionVariable &C) {
    return C.Phi != Count.Phi && hasOtherUses(C) &&
           (!looksUniform(Distance) || looksUniform(*C.Start));
  });
  if (Index != InStep.end())
    countByIndex(*Exit, *Index, Distance, Builder);
  else if (!isa<Constant>(Distance))
    countDown(L, *Exit, Count.Step, Distance, Builder);
}

bool ptxfold::simplifyLoopCounters(Function &F, const LoopInfo &LI) {
  if (LI.empty())
    return false;
  for (const Loop *L : LI.getLoopsInPreorder())
    simplifyLoopCounter(*L);
  deleteDeadCode(F);
  return true;
}
