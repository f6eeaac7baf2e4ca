//===- DivisionChains.cpp - One guard for 64-bit divisions ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A flat 64-bit index is split into coordinates by a chain of divisions, each a
// subroutine, though the numbers nearly always fit in 32 bits:
//
//   x = i % w;  t = i / w;  y = t % h;  z = t / h;
//
// No result exceeds its dividend, so one test, `(i | w | h) >> 32 == 0`, lets
// the whole chain be computed in 32 bits. LLVM's own bypass tests each division
// by itself and multiplies remainders out in 64 bits; it gets the lone ones.
//
// A chain is computed where its first division stands. Later ones move up to
// it, but never past an instruction that may not return.
//
//===----------------------------------------------------------------------===//

#include "Division/Division.h"
#include "Support/RewriteRemark.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/BypassSlowDivision.h"
#include <deque>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

namespace {

/// A quotient or a remainder; or with no divisor, a frozen copy of one.
struct Link {
  Instruction *Result;
  Value *Dividend, *Divisor = nullptr;
  /// The division of which this is the remainder, written `n - q * d`.
  Value *Quotient = nullptr;
};

using Chain = SmallVector<Link>;

class ChainFinder {
public:
  std::deque<Chain> findIn(BasicBlock &BB);

private:
  std::optional<Link> asLink(Instruction &I) const;
  bool hoist(Value *V, Instruction &Before, unsigned Depth = 0);

  /// The chain that computes or divides each value.
  DenseMap<Value *, Chain *> Open;
  SmallPtrSet<Value *, 16> Results;
};

} // namespace

/// Bounds the values that are live at once, and the work for one chain.
static constexpr unsigned MaxLinks = 24;
static constexpr unsigned MaxHoistDepth = 4;

static bool isWideDivision(const Instruction &I) {
  return I.isIntDivRem() && I.getType()->isIntegerTy(64) &&
         !isa<Constant>(I.getOperand(1));
}

std::optional<Link> ChainFinder::asLink(Instruction &I) const {
  if (isWideDivision(I))
    return Link{&I, I.getOperand(0), I.getOperand(1)};
  if (isa<FreezeInst>(I) && Results.contains(I.getOperand(0)))
    return Link{&I, I.getOperand(0)};
  Value *Dividend, *Divisor, *Quotient;
  if (match(&I, m_Sub(m_Value(Dividend),
                      m_c_Mul(m_CombineAnd(m_Value(Quotient),
                                           m_IDiv(m_Deferred(Dividend),
                                                  m_Value(Divisor))),
                              m_Deferred(Divisor)))) &&
      Results.contains(Quotient) &&
      Open.lookup(Quotient) == Open.lookup(Dividend))
    return Link{&I, Dividend, Divisor, Quotient};
  return std::nullopt;
}

/// Makes \p V available at \p Before, if it is plain arithmetic on what is.
bool ChainFinder::hoist(Value *V, Instruction &Before, unsigned Depth) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || I->getParent() != Before.getParent() || I->comesBefore(&Before))
    return true;
  if (Depth == MaxHoistDepth || Results.contains(I) ||
      !isa<BinaryOperator, CastInst, FreezeInst>(I) ||
      !isSafeToSpeculativelyExecute(I) ||
      !all_of(I->operand_values(), [&](Value *Operand) {
        return hoist(Operand, Before, Depth + 1);
      }))
    return false;
  I->moveBefore(Before.getIterator());
  return true;
}

std::deque<Chain> ChainFinder::findIn(BasicBlock &BB) {
  std::deque<Chain> Chains;
  for (Instruction &I : BB) {
    if (!isGuaranteedToTransferExecutionToSuccessor(&I))
      Open.clear();
    std::optional<Link> L = asLink(I);
    if (!L)
      continue;
    Chain *C = Open.lookup(L->Dividend);
    if (!C || C->size() == MaxLinks ||
        (L->Divisor && !hoist(L->Divisor, *C->front().Result))) {
      if (!isWideDivision(I))
        continue;
      C = &Chains.emplace_back();
    }
    C->push_back(*L);
    Open[L->Dividend] = Open[&I] = C;
    Results.insert(&I);
  }
  return Chains;
}

/// What a chain starts from, and what it has computed so far.
using Values = SmallMapVector<Value *, Value *, 16>;

/// The root dividend and the divisors, each frozen: a branch will test them.
static Values inputsOf(const Chain &C, IRBuilder<> &Builder) {
  Values Inputs;
  auto Add = [&](Value *V) {
    if (V && !Inputs.contains(V))
      Inputs[V] =
          isGuaranteedNotToBeUndefOrPoison(V) ? V : Builder.CreateFreeze(V);
  };
  Add(C.front().Dividend);
  for (const Link &L : C)
    Add(L.Divisor);
  return Inputs;
}

static Value *allFit(const Values &Inputs, IRBuilder<> &Builder) {
  const DataLayout &DL = Builder.GetInsertBlock()->getDataLayout();
  Value *Bits = Builder.getInt64(0);
  // The dividend comes last, as the rest is often invariant.
  for (auto [Written, Frozen] : reverse(Inputs))
    if (computeKnownBits(Written, DL).countMaxActiveBits() > 32)
      Bits = Builder.CreateOr(Frozen, Bits);
  return Builder.CreateIsNull(
      Builder.CreateTrunc(Builder.CreateLShr(Bits, 32), Builder.getInt32Ty()));
}

static Values emitNarrow(const Chain &C, Values Known, IRBuilder<> &Builder) {
  for (Value *&V : make_second_range(Known))
    V = Builder.CreateTrunc(V, Builder.getInt32Ty());
  for (const Link &L : C) {
    Value *Result = Known.lookup(L.Dividend);
    if (L.Divisor)
      Result = Builder.CreateBinOp(match(L.Result, m_IDiv(m_Value(), m_Value()))
                                       ? Instruction::UDiv
                                       : Instruction::URem,
                                   Result, Known.lookup(L.Divisor));
    Known[L.Result] = Result;
  }
  for (const Link &L : C)
    Known[L.Result] = Builder.CreateZExt(Known[L.Result], Builder.getInt64Ty());
  return Known;
}

static Values emitWide(const Chain &C, Values Known, IRBuilder<> &Builder) {
  for (const Link &L : C) {
    Value *Result = Known.lookup(L.Dividend);
    Value *Divisor = Known.lookup(L.Divisor);
    if (L.Quotient)
      Result = Builder.CreateSub(
          Result, Builder.CreateMul(Known.lookup(L.Quotient), Divisor));
    else if (L.Divisor)
      Result = Builder.CreateBinOp(
          Instruction::BinaryOps(L.Result->getOpcode()), Result, Divisor);
    Known[L.Result] = Result;
  }
  return Known;
}

/// Returns the block in which the two paths meet.
static BasicBlock *guard(const Chain &C) {
  Instruction *First = C.front().Result;
  remarkOnRewrite(*First, "division-chain",
                  "64-bit divisions share one test for 32-bit operands");
  IRBuilder<> Builder(First);
  Values Inputs = inputsOf(C, Builder);
  Instruction *NarrowEnd, *WideEnd;
  SplitBlockAndInsertIfThenElse(allFit(Inputs, Builder), First->getIterator(),
                                &NarrowEnd, &WideEnd);
  Builder.SetInsertPoint(NarrowEnd);
  Values Narrow = emitNarrow(C, Inputs, Builder);
  Builder.SetInsertPoint(WideEnd);
  Values Wide = emitWide(C, Inputs, Builder);

  BasicBlock *Join = First->getParent();
  Builder.SetInsertPoint(First);
  for (const Link &L : C) {
    PHINode *Either = Builder.CreatePHI(Builder.getInt64Ty(), 2);
    Either->addIncoming(Narrow[L.Result], NarrowEnd->getParent());
    Either->addIncoming(Wide[L.Result], WideEnd->getParent());
    L.Result->replaceAllUsesWith(Either);
  }
  for (const Link &L : C)
    L.Result->eraseFromParent();
  return Join;
}

bool ptxfold::guardWideDivisions(Function &F, const LoopAnalyses &Analyses) {
  if (F.hasOptSize())
    return false;
  SmallVector<BasicBlock *> Dividing;
  for (BasicBlock &BB : F)
    if (any_of(BB, isWideDivision))
      Dividing.push_back(&BB);
  if (Dividing.empty())
    return false;

  const DenseMap<unsigned, unsigned> Widths{{64, 32}};
  for (BasicBlock *BB : Dividing) {
    std::deque<Chain> Chains = ChainFinder().findIn(*BB);
    SmallVector<BasicBlock *> Pieces{BB};
    // Last first: a chain may start from the results of an earlier one.
    for (const Chain &C : reverse(Chains))
      if (C.size() > 1)
        Pieces.push_back(guard(C));
    for (BasicBlock *Piece : Pieces)
      bypassSlowDivision(Piece, Widths);
  }
  Analyses.SE.forgetAllLoops();
  Analyses.DT.recalculate(F);
  Analyses.LI.releaseMemory();
  Analyses.LI.analyze(Analyses.DT);
  return true;
}
