//===- LoopCounters.cpp - One counter for a loop --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This is the part of loop strength reduction that is not about addresses.
//
//===----------------------------------------------------------------------===//

#include "Addressing/LoopCounters.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

namespace {

/// A phi that goes up by a constant.
struct Counter {
  PHINode *Phi;
  Instruction *Next;
  Use *Start;
  APInt Step;
};

} // namespace

static std::optional<Counter> asCounter(PHINode &Phi, const Loop &L) {
  Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
  const APInt *Step;
  if (Phi.getNumIncomingValues() != 2 || !Phi.getType()->isIntegerTy() ||
      !match(Next, m_Add(m_Specific(&Phi), m_APInt(Step))))
    return std::nullopt;
  return Counter{
      &Phi, cast<Instruction>(Next),
      &Phi.getOperandUse(Phi.getBasicBlockIndex(L.getLoopPredecessor())),
      *Step};
}

/// Whether \p V seems the same in all threads. ptxas keeps a loop that such a
/// value controls on the uniform datapath.
static bool looksUniform(const Value *V, SmallPtrSetImpl<const Value *> &Seen) {
  constexpr unsigned MaxValues = 24;
  if (isa<ConstantInt, Argument>(V) || !Seen.insert(V).second)
    return true;
  if (auto *Call = dyn_cast<IntrinsicInst>(V); Call && Call->arg_empty())
    return !is_contained({Intrinsic::nvvm_read_ptx_sreg_tid_x,
                          Intrinsic::nvvm_read_ptx_sreg_tid_y,
                          Intrinsic::nvvm_read_ptx_sreg_tid_z,
                          Intrinsic::nvvm_read_ptx_sreg_laneid},
                         Call->getIntrinsicID());
  return Seen.size() < MaxValues && isa<PHINode, BinaryOperator, CastInst>(V) &&
         all_of(
             cast<User>(V)->operand_values(),
             [&](const Value *Operand) { return looksUniform(Operand, Seen); });
}

static bool looksUniform(const Value *V) {
  SmallPtrSet<const Value *, 16> Seen;
  return looksUniform(V, Seen);
}

static void compareInstead(ICmpInst &Exit, Value *Next, Value *Last) {
  Exit.setOperand(0, Next);
  Exit.setOperand(1, Last);
  Exit.dropPoisonGeneratingFlags();
}

/// Whether \p C has more uses than its own increment and \p Also others.
static bool hasOtherUses(const Counter &C, unsigned Also = 0) {
  return C.Phi->getNumUses() + C.Next->getNumUses() > 2 + Also;
}

static Value *finalValue(const Counter &C, Value *Distance,
                         IRBuilder<> &Builder) {
  return match(C.Start->get(), m_Zero())
             ? Distance
             : Builder.CreateAdd(*C.Start, Distance);
}

/// Ends the loop by an index that moves in step with its counter.
static void countByIndex(ICmpInst &Exit, const Counter &Index, Value *Distance,
                         IRBuilder<> &Builder) {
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

void ptxfold::simplifyLoopCounter(const Loop &L) {
  ICmpInst *Exit = equalityExit(L);
  if (!Exit || !L.getLoopPredecessor())
    return;
  SmallVector<Counter> InStep;
  for (PHINode &Phi : L.getHeader()->phis())
    if (std::optional<Counter> C = asCounter(Phi, L))
      InStep.push_back(*C);
  auto *Tested = find_if(InStep, [&](const Counter &C) {
    return Exit->getOperand(0) == C.Phi || Exit->getOperand(0) == C.Next;
  });
  if (Tested == InStep.end())
    return;
  Counter Count = *Tested;
  erase_if(InStep, [&](const Counter &C) {
    return C.Phi->getType() != Count.Phi->getType() || C.Step != Count.Step;
  });

  // How far each has gone once it is bumped for the last time.
  IRBuilder<> Builder(L.getLoopPredecessor()->getTerminator());
  Value *Distance = Exit->getOperand(1);
  if (!match(Count.Start->get(), m_Zero()))
    Distance = Builder.CreateSub(Distance, *Count.Start);
  if (Exit->getOperand(0) == Count.Phi)
    Distance = Builder.CreateAdd(Distance, Builder.getInt(Count.Step));
  if (L.getExitingBlock())
    for (const Counter &C : InStep)
      C.Next->replaceUsesWithIf(finalValue(C, Distance, Builder), [&](Use &U) {
        return !L.contains(cast<Instruction>(U.getUser()));
      });

  if (hasOtherUses(Count, /*Also=*/1))
    return;
  auto *Index = find_if(InStep, [&](const Counter &C) {
    return C.Phi != Count.Phi && hasOtherUses(C) &&
           (!looksUniform(Distance) || looksUniform(*C.Start));
  });
  if (Index != InStep.end())
    countByIndex(*Exit, *Index, Distance, Builder);
  else if (!isa<Constant>(Distance))
    countDown(L, *Exit, Count.Step, Distance, Builder);
}
