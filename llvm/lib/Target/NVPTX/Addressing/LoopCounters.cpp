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

/// Ends the loop by an index that moves in step with \p Count.
static bool countByIndex(const Loop &L, ICmpInst &Exit, const Counter &Count,
                         Value *Distance, IRBuilder<> &Builder) {
  for (PHINode &Phi : L.getHeader()->phis()) {
    std::optional<Counter> Index = asCounter(Phi, L);
    if (!Index || &Phi == Count.Phi || Phi.getType() != Count.Phi->getType() ||
        Index->Step != Count.Step ||
        (looksUniform(Distance) && !looksUniform(*Index->Start)))
      continue;
    // The branch will depend on the index, which may not be poison any more.
    if (!isGuaranteedNotToBeUndefOrPoison(*Index->Start))
      Index->Start->set(Builder.CreateFreeze(*Index->Start));
    Index->Next->dropPoisonGeneratingFlags();
    Exit.moveBefore(L.getLoopLatch()->getTerminator()->getIterator());
    compareInstead(Exit, Index->Next,
                   match(Index->Start->get(), m_Zero())
                       ? Distance
                       : Builder.CreateAdd(*Index->Start, Distance));
    return true;
  }
  return false;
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

void ptxfold::simplifyLoopCounter(const Loop &L) {
  ICmpInst *Exit = L.getLatchCmpInst();
  if (!Exit || !Exit->isEquality() || !Exit->hasOneUse() ||
      Exit->getParent() != L.getLoopLatch() || !L.getLoopPredecessor() ||
      !L.isLoopInvariant(Exit->getOperand(1)))
    return;
  for (PHINode &Phi : L.getHeader()->phis()) {
    std::optional<Counter> Count = asCounter(Phi, L);
    if (!Count ||
        !is_contained({cast<Instruction>(&Phi), Count->Next},
                      Exit->getOperand(0)) ||
        Phi.getNumUses() + Count->Next->getNumUses() != 3)
      continue;
    // How far the counter has gone once it is bumped for the last time.
    IRBuilder<> Builder(L.getLoopPredecessor()->getTerminator());
    Value *Distance = Exit->getOperand(1);
    if (!match(Count->Start->get(), m_Zero()))
      Distance = Builder.CreateSub(Distance, *Count->Start);
    if (Exit->getOperand(0) == &Phi)
      Distance = Builder.CreateAdd(Distance, Builder.getInt(Count->Step));
    if (!countByIndex(L, *Exit, *Count, Distance, Builder) &&
        !isa<Constant>(Distance))
      countDown(L, *Exit, Count->Step, Distance, Builder);
    return;
  }
}
