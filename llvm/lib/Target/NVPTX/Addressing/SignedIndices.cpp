//===- SignedIndices.cpp - Use nsw before it is dropped -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reassociate, LICM and InstCombine regroup a sum whose loop counter is not in
// its last addition, and drop its nsw flags. The copies of an unrolled loop are
// then no longer known to be a fixed distance apart. This pass runs first:
//
//   sext((a +nsw i * 32) +nsw b)   =>   (sext(a) + sext(i * 32)) + sext(b)
//
// InstCombine also drops the flags when it multiplies out an unrolled copy of
// `(a + i) * 1000`, so in a loop with a constant bound such a product is
// widened too.
//
// The two are equal whenever the first is not poison. Wide sums take more
// registers, so only the additions that lead to the counter of an innermost
// loop are widened, and only if nothing else needs the narrow sum.
//
//===----------------------------------------------------------------------===//

#include "Addressing/AddressPlanner.h"
#include "Analysis/Inductions.h"
#include "Analysis/Origin.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

static constexpr unsigned MaxDepth = 6;

static bool isCounter(Value *V, const Loop &L) {
  std::optional<InductionVariable> Counter = matchInduction(*V, L);
  return Counter && Counter->hasConstantStep() &&
         Counter->Next->hasNoSignedWrap();
}

/// Such a loop may be unrolled in full. It has not been rotated yet.
static bool hasConstantBound(const Loop &L) {
  Value *Counter;
  return match(L.getHeader()->getTerminator(),
               m_Br(m_ICmp(m_Value(Counter), m_ConstantInt()), m_BasicBlock(),
                    m_BasicBlock())) &&
         isCounter(Counter, L);
}

/// Whether \p V is an operation that could lose its nsw flag.
static bool isLinear(Value *V, const Loop &L) {
  auto *Op = dyn_cast<BinaryOperator>(V);
  if (Op && match(Op, m_NSWMul(m_Value(), m_Value())))
    return any_of(Op->operand_values(), IsaPred<ConstantInt>) &&
           hasConstantBound(L);
  return Op && match(Op, m_CombineOr(m_NSWAdd(m_Value(), m_Value()),
                                     m_NSWSub(m_Value(), m_Value())));
}

/// How many linear operations lie between \p V and a multiple of \p L's
/// counter.
static std::optional<unsigned> depthOfCounter(Value *V, const Loop &L,
                                              unsigned Depth = 0) {
  Value *X, *Y;
  if (isCounter(V, L) || (match(V, m_NSWMul(m_Value(X), m_Value(Y))) &&
                          isCounter(X, L) != isCounter(Y, L)))
    return Depth;
  if (Depth != MaxDepth && isLinear(V, L))
    for (Value *Operand : cast<User>(V)->operands())
      if (std::optional<unsigned> Found = depthOfCounter(Operand, L, Depth + 1))
        return Found;
  return std::nullopt;
}

static Value *widen(Value *V, Type *WideTy, const Loop &L,
                    IRBuilder<> &Builder) {
  if (!depthOfCounter(V, L).value_or(0))
    return Builder.CreateSExt(V, WideTy);
  auto *Op = cast<BinaryOperator>(V);
  Value *X = widen(Op->getOperand(0), WideTy, L, Builder);
  Value *Y = widen(Op->getOperand(1), WideTy, L, Builder);
  return Builder.Insert(BinaryOperator::CreateNSW(Op->getOpcode(), X, Y));
}

/// Addresses in the other spaces are computed in 32 bits, where sums may wrap.
static bool mayIndexGlobalMemory(const User *U) {
  return isa<GetElementPtrInst>(U) && mayPointToGlobalMemory(*U);
}

bool ptxfold::widenSignedIndices(Function &F, const LoopInfo &LI) {
  SmallVector<WeakTrackingVH> Replaced;
  for (Instruction &I : instructions(F)) {
    const Loop *L = LI.getLoopFor(I.getParent());
    if (!L || !L->isInnermost() || !isa<SExtInst>(I) ||
        !I.getType()->isIntegerTy(64) ||
        !all_of(I.users(), mayIndexGlobalMemory))
      continue;
    Value *Index = I.getOperand(0);
    if (depthOfCounter(Index, *L).value_or(0) < 2 ||
        !all_of(Index->users(), IsaPred<SExtInst>))
      continue;
    IRBuilder<> Builder(&I);
    I.replaceAllUsesWith(widen(Index, I.getType(), *L, Builder));
    Replaced.push_back(&I);
  }
  bool Changed = !Replaced.empty();
  RecursivelyDeleteTriviallyDeadInstructions(Replaced);
  return Changed;
}
