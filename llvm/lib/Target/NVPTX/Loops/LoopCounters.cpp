//===- LoopCounters.cpp - One counter for a loop --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Unrolling can leave a loop with a counter beside its index. The index can end
// the loop by itself:
//
//   before:  for (i = s, c = 0; c != n; i += 4, c += 4)
//   after:   for (i = s; i != s + n; i += 4)
//
// Pointer induction variables can leave the index with nothing to do but count.
// Counting down needs no register for the bound:
//
//   before:  for (c = 0; c != n; c += 4)
//   after:   for (c = n; c != 0; c -= 4)
//
// The latch must exit when an induction variable equals an invariant bound. If
// that is the only exit, code after the loop uses s + n in place of the last i.
// All of this holds in wrapping arithmetic, so it needs no flags.
//
// This is the part of loop strength reduction that is not about addresses.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Inductions.h"
#include "Analysis/Liveness.h"
#include "Analysis/Uniformity.h"
#include "Loops/Loops.h"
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

/// Leaves the old counter dead.
static void simplifyLoopCounter(const Loop &L) {
  std::optional<ExitTest> Test = matchExitTest(L);
  if (!Test || Test->Repeats != CmpInst::ICMP_NE || Test->isExtended() ||
      !Test->Counter.hasConstantStep() || !Test->Compare->hasOneUse() ||
      Test->Compare->getParent() != L.getLoopLatch() ||
      !L.getHeader()->hasNPredecessors(2))
    return;
  const InductionVariable &Count = Test->Counter;
  SmallVector<InductionVariable> InStep;
  for (PHINode &Phi : L.getHeader()->phis())
    if (auto C = matchInduction(Phi, L); C && C->Step == Count.Step)
      InStep.push_back(*C);

  // How far each has gone after its last increment.
  IRBuilder<> Builder(L.getLoopPredecessor()->getTerminator());
  Value *Distance = Test->Bound;
  if (!match(Count.Start->get(), m_Zero()))
    Distance = Builder.CreateSub(Distance, *Count.Start);
  APInt Behind = Count.constantStep();
  if (const APInt *Ahead;
      match(Test->Tested, m_c_BinOp(m_Specific(Count.Phi), m_APInt(Ahead))))
    Behind -= *Ahead;
  if (!Behind.isZero())
    Distance = Builder.CreateAdd(Distance, Builder.getInt(Behind));
  if (L.getExitingBlock())
    for (const InductionVariable &C : InStep)
      C.Next->replaceUsesWithIf(finalValue(C, Distance, Builder), [&](Use &U) {
        return !L.contains(cast<Instruction>(U.getUser()));
      });

  if (Test->hasOffset() && !Test->Tested->hasOneUse())
    return;
  if (hasOtherUses(Count, /*Also=*/1))
    return;
  // A uniform branch is worth more than a counter.
  auto *Index = find_if(InStep, [&](const InductionVariable &C) {
    return C.Phi != Count.Phi && hasOtherUses(C) &&
           (!looksUniform(Distance) || looksUniform(*C.Start));
  });
  if (Index != InStep.end())
    countByIndex(*Test->Compare, *Index, Distance, Builder);
  else if (!isa<Constant>(Distance))
    countDown(L, *Test->Compare, Count.constantStep(), Distance, Builder);
}

bool ptxfold::simplifyLoopCounters(Function &F, const LoopInfo &LI) {
  if (LI.empty())
    return false;
  for (const Loop *L : LI.getLoopsInPreorder())
    simplifyLoopCounter(*L);
  deleteDeadCode(F);
  return true;
}
