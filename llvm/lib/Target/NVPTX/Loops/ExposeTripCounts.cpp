//===- ExposeTripCounts.cpp - Let ptxas count iterations ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxas unrolls a loop in full only if its exit test compares the incremented
// counter with a constant. LLVM's unroller leaves a test of an earlier copy's
// counter instead, so that test is rewritten:
//
//   %last = or disjoint %i, 28
//   %next = add %i, 32             =>    %next = add %i, 32
//   %more = icmp ult %last, 1020         %more = icmp ne %next, 1024
//
// The counter must start at a constant, the latch must exit after a constant
// number of iterations, and the counter must not wrap until then. It is
// therefore never poison, and reaches its final value only once.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Inductions.h"
#include "Analysis/RangeFacts.h"
#include "Loops/Unrolling.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

/// The counter of \p L, if its latch compares that plus a constant with a
/// constant, and does not use the counter's own increment.
static std::optional<InductionVariable> indirectlyTestedCounter(const Loop &L) {
  ICmpInst *Exit = L.getLatchCmpInst();
  Value *Base;
  if (!Exit || !L.getLoopPredecessor() || !L.isLoopExiting(L.getLoopLatch()) ||
      !match(Exit, m_ICmp(m_AddLike(m_Value(Base), m_ConstantInt()),
                          m_ConstantInt())))
    return std::nullopt;
  auto *Phi = dyn_cast<PHINode>(Base);
  if (!Phi || Phi->getParent() != L.getHeader())
    return std::nullopt;
  std::optional<InductionVariable> Counter = matchInduction(*Phi, L);
  if (!Counter || Counter->Next == Exit->getOperand(0) ||
      !isa<ConstantInt>(Counter->Start->get()))
    return std::nullopt;
  return Counter;
}

/// The value of \p Counter's increment when the latch exits, if the counter
/// rises to it without wrapping as a signed or an unsigned number.
static std::optional<APInt> finalValue(const Loop &L,
                                       const InductionVariable &Counter,
                                       ScalarEvolution &SE) {
  const APInt &Start = cast<ConstantInt>(Counter.Start->get())->getValue();
  auto *Repeats = dyn_cast<SCEVConstant>(SE.getExitCount(&L, L.getLoopLatch()));
  if (!Repeats || Start.isNegative() || !Counter.Step.isStrictlyPositive())
    return std::nullopt;
  unsigned Width = Start.getBitWidth();
  unsigned Roomy = Width + Repeats->getAPInt().getBitWidth() + 2;
  APInt Final = Start.zext(Roomy) + Counter.Step.zext(Roomy) *
                                        (Repeats->getAPInt().zext(Roomy) + 1);
  return Final.isSignedIntN(Width) ? std::optional(Final.trunc(Width))
                                   : std::nullopt;
}

bool ptxfold::exposeTripCounts(const LoopAnalyses &Analyses) {
  if (!mayCountTrips(Analyses.LI))
    return false;
  bool Changed = false;
  for (Loop *L : Analyses.LI.getLoopsInPreorder()) {
    std::optional<InductionVariable> Counter = indirectlyTestedCounter(*L);
    std::optional<APInt> Final =
        Counter ? finalValue(*L, *Counter, Analyses.SE) : std::nullopt;
    if (!Final)
      continue;
    auto *Branch = cast<BranchInst>(L->getLoopLatch()->getTerminator());
    Value *Old = Branch->getCondition();
    Analyses.SE.forgetLoop(L);
    if (Branch->getSuccessor(0) != L->getHeader())
      Branch->swapSuccessors();
    IRBuilder<> Builder(Branch);
    Branch->setCondition(
        Builder.CreateICmpNE(Counter->Next, Builder.getInt(*Final)));
    RecursivelyDeleteTriviallyDeadInstructions(Old);
    Changed = true;
  }
  return Changed;
}
