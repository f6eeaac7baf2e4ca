//===- Inductions.cpp - A loop's counters and its exit test ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Inductions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::ptxfold;
using namespace llvm::PatternMatch;

std::optional<InductionVariable> ptxfold::matchInduction(Value &V,
                                                         const Loop &L) {
  auto *Phi = dyn_cast<PHINode>(&V);
  if (!Phi || Phi->getParent() != L.getHeader() ||
      !Phi->getType()->isIntegerTy() || !L.getLoopLatch() ||
      !L.getLoopPredecessor())
    return std::nullopt;
  Value *Next = Phi->getIncomingValueForBlock(L.getLoopLatch()), *Step;
  if (!match(Next, m_c_Add(m_Specific(Phi), m_Value(Step))) ||
      !L.isLoopInvariant(Step))
    return std::nullopt;
  return InductionVariable{
      Phi, cast<BinaryOperator>(Next),
      &Phi->getOperandUse(Phi->getBasicBlockIndex(L.getLoopPredecessor())),
      Step};
}

/// The counter that \p V is, or is a step or a constant ahead of.
static std::optional<InductionVariable> counterIn(Value &V, const Loop &L) {
  if (!match(&V, m_AddLike(m_Value(), m_Value())))
    return matchInduction(V, L);
  auto &Sum = cast<User>(V);
  for (unsigned Side : {0, 1})
    if (auto Counter = matchInduction(*Sum.getOperand(Side), L);
        Counter && (Counter->Next == &V || isa<ConstantInt>(Sum.getOperand(1))))
      return Counter;
  return std::nullopt;
}

std::optional<ExitTest> ptxfold::matchExitTest(const Loop &L) {
  ICmpInst *Compare = L.getLatchCmpInst();
  if (!Compare || !L.isLoopExiting(L.getLoopLatch()))
    return std::nullopt;
  CmpInst::Predicate Repeats =
      L.getLoopLatch()->getTerminator()->getSuccessor(0) == L.getHeader()
          ? Compare->getPredicate()
          : Compare->getInversePredicate();
  Value *Tested = Compare->getOperand(0), *Bound = Compare->getOperand(1);
  if (L.isLoopInvariant(Tested)) {
    std::swap(Tested, Bound);
    Repeats = CmpInst::getSwappedPredicate(Repeats);
  }
  if (isa<SExtInst, ZExtInst>(Tested))
    Tested = cast<CastInst>(Tested)->getOperand(0);
  std::optional<InductionVariable> Counter = counterIn(*Tested, L);
  if (!Counter || !L.isLoopInvariant(Bound))
    return std::nullopt;
  return ExitTest{*Counter, Compare, Tested, Repeats, Bound};
}
