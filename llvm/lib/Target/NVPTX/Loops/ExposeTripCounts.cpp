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
#include "Loops/Loops.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// The value of \p Counter's increment when the latch exits, if the counter
/// rises to it without wrapping as a signed or an unsigned number.
static std::optional<APInt> finalValue(const Loop &L,
                                       const InductionVariable &Counter,
                                       ScalarEvolution &SE) {
  const APInt &Start = cast<ConstantInt>(Counter.Start->get())->getValue();
  auto *Repeats = dyn_cast<SCEVConstant>(SE.getExitCount(&L, L.getLoopLatch()));
  if (!Repeats || Start.isNegative() ||
      !Counter.constantStep().isStrictlyPositive())
    return std::nullopt;
  unsigned Width = Start.getBitWidth();
  unsigned Roomy = Width + Repeats->getAPInt().getBitWidth() + 2;
  APInt Final = Start.zext(Roomy) + Counter.constantStep().zext(Roomy) *
                                        (Repeats->getAPInt().zext(Roomy) + 1);
  return Final.isSignedIntN(Width) ? std::optional(Final.trunc(Width))
                                   : std::nullopt;
}

bool ptxfold::exposeTripCounts(const LoopAnalyses &Analyses) {
  if (!mayCountTrips(Analyses.LI))
    return false;
  bool Changed = false;
  for (Loop *L : Analyses.LI.getLoopsInPreorder()) {
    std::optional<ExitTest> Test = matchExitTest(*L);
    if (!Test || !Test->hasOffset() || Test->isExtended() ||
        !Test->Counter.hasConstantStep() || !isa<ConstantInt>(Test->Bound) ||
        !isa<ConstantInt>(Test->Counter.Start->get()))
      continue;
    std::optional<APInt> Final = finalValue(*L, Test->Counter, Analyses.SE);
    if (!Final)
      continue;
    auto *Branch = cast<BranchInst>(L->getLoopLatch()->getTerminator());
    Value *Old = Branch->getCondition();
    Analyses.SE.forgetLoop(L);
    if (Branch->getSuccessor(0) != L->getHeader())
      Branch->swapSuccessors();
    IRBuilder<> Builder(Branch);
    Branch->setCondition(
        Builder.CreateICmpNE(Test->Counter.Next, Builder.getInt(*Final)));
    RecursivelyDeleteTriviallyDeadInstructions(Old);
    Changed = true;
  }
  return Changed;
}
