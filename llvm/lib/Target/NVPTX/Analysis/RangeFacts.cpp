//===- RangeFacts.cpp - What values an index can take ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each query looks a bounded distance up the operands, and each guard is read
// once, so the work is linear in the function. LazyValueInfo, which walks the
// blocks for each value, is quadratic on long chains of guards.
//
//===----------------------------------------------------------------------===//

#include "Analysis/RangeFacts.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

static constexpr unsigned MaxDepth = 8;

bool ptxfold::mayCountTrips(const LoopInfo &LI) {
  constexpr unsigned MaxLoops = 128;
  return LI.getLoopsInPreorder().size() <= MaxLoops;
}

void RangeFacts::enter(const DomTreeNode &Block) {
  Guarded.enter(Block);
  Cache.clear();
  BasicBlock *BB = Block.getBlock();
  BasicBlock *From = BB->getSinglePredecessor();
  auto *Branch = From ? dyn_cast<BranchInst>(From->getTerminator()) : nullptr;
  if (Branch && Branch->isConditional())
    learn(Branch->getCondition(), Branch->getSuccessor(0) == BB);
}

void RangeFacts::pass(Instruction &I) {
  if (auto *Assume = dyn_cast<AssumeInst>(&I))
    learn(Assume->getArgOperand(0), true);
}

void RangeFacts::learn(Value *Condition, bool Holds, unsigned Depth) {
  if (Depth == MaxDepth)
    return;
  Value *A, *B;
  if (match(Condition, m_Not(m_Value(A))))
    return learn(A, !Holds, Depth + 1);
  if (Holds ? match(Condition, m_LogicalAnd(m_Value(A), m_Value(B)))
            : match(Condition, m_LogicalOr(m_Value(A), m_Value(B)))) {
    learn(A, Holds, Depth + 1);
    return learn(B, Holds, Depth + 1);
  }
  auto *Compare = dyn_cast<ICmpInst>(Condition);
  if (!Compare || !Compare->getOperand(0)->getType()->isIntegerTy())
    return;
  CmpInst::Predicate Predicate =
      Holds ? Compare->getPredicate() : Compare->getInversePredicate();
  restrict(Compare->getOperand(0), Predicate, Compare->getOperand(1));
  restrict(Compare->getOperand(1), CmpInst::getSwappedPredicate(Predicate),
           Compare->getOperand(0));
}

void RangeFacts::restrict(Value *V, CmpInst::Predicate Predicate,
                          Value *Bound) {
  if (isa<Constant>(V))
    return;
  ConstantRange Allowed =
      ConstantRange::makeAllowedICmpRegion(Predicate, rangeOf(Bound));
  auto Record = [&](Value *Subject, const ConstantRange &Range) {
    Guarded.insert(Subject, rangeOf(Subject).intersectWith(Range));
  };
  Record(V, Allowed);
  // InstCombine writes `lo <= x && x < hi` as `x - lo <u hi - lo`.
  Value *X;
  const APInt *Offset;
  if (match(V, m_Add(m_Value(X), m_APInt(Offset))))
    Record(X, Allowed.subtract(*Offset));
  Cache.clear();
}

ConstantRange RangeFacts::rangeOf(Value *V, unsigned Depth) {
  if (auto *C = dyn_cast<ConstantInt>(V))
    return C->getValue();
  if (auto Found = Cache.find(V); Found != Cache.end())
    return Found->second;
  ConstantRange Range =
      Depth < MaxDepth
          ? derive(V, Depth + 1)
          : ConstantRange::getFull(V->getType()->getIntegerBitWidth());
  if (ArrayRef<ConstantRange> Guards = Guarded.lookup(V); !Guards.empty())
    Range = Range.intersectWith(Guards.back());
  if (Depth < MaxDepth)
    Cache.insert_or_assign(V, Range);
  return Range;
}

ConstantRange RangeFacts::derive(Value *V, unsigned Depth) {
  if (auto *Op = dyn_cast<BinaryOperator>(V)) {
    ConstantRange A = rangeOf(Op->getOperand(0), Depth);
    ConstantRange B = rangeOf(Op->getOperand(1), Depth);
    if (auto *Flags = dyn_cast<OverflowingBinaryOperator>(Op))
      return A.overflowingBinaryOp(Op->getOpcode(), B, Flags->getNoWrapKind());
    ConstantRange Range = A.binaryOp(Op->getOpcode(), B);
    return match(Op, m_DisjointOr(m_Value(), m_Value()))
               ? Range.intersectWith(A.add(B))
               : Range;
  }
  if (isa<ZExtInst, SExtInst, TruncInst>(V)) {
    auto *Cast = cast<CastInst>(V);
    ConstantRange Source = rangeOf(Cast->getOperand(0), Depth);
    if (isa<ZExtInst>(Cast) && Cast->hasNonNeg())
      Source = Source.intersectWith(ConstantRange::makeExactICmpRegion(
          CmpInst::ICMP_SGE, APInt::getZero(Source.getBitWidth())));
    return Source.castOp(Cast->getOpcode(), V->getType()->getIntegerBitWidth());
  }
  if (auto *Choice = dyn_cast<SelectInst>(V))
    return rangeOf(Choice->getTrueValue(), Depth)
        .unionWith(rangeOf(Choice->getFalseValue(), Depth));
  if (auto *Extreme = dyn_cast<MinMaxIntrinsic>(V))
    return ConstantRange::intrinsic(
        Extreme->getIntrinsicID(),
        {rangeOf(Extreme->getLHS(), Depth), rangeOf(Extreme->getRHS(), Depth)});
  // A phi's operands belong to an earlier iteration, of which the guards that
  // hold here say nothing.
  if (SE && isa<PHINode>(V)) {
    const SCEV *Evolution = SE->getSCEV(V);
    return SE->getSignedRange(Evolution).intersectWith(
        SE->getUnsignedRange(Evolution));
  }
  return computeConstantRange(V, /*ForSigned=*/false);
}
