//===- ShortDividends.cpp - Divide 32 bits by 64 --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With dynamic shapes, torch.compile divides a 32-bit index by 64-bit sizes. No
// quotient or remainder exceeds its dividend in magnitude, so neither a 64-bit
// division nor a test for one is needed:
//
//   y = (long)i / w;    =>    d = min(|w|, 2^32 - 1);
//                             m = |i| / d;                 in 32 bits
//                             y = (i < 0) != (w < 0) ? -m : m;
//
// The dividend's magnitude must be below 2^32 - 1. A divisor that was clamped
// then exceeds it both before and after, so the quotient stays zero.
//
// Numbers are kept as a sign and a magnitude from one division to the next,
// since -2^31 / -1 does not fit in a signed word. The operands are frozen, so
// that a sign and its magnitude always describe the same number, and no result
// is poison.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Hoisting.h"
#include "Analysis/RangeFacts.h"
#include "Division/Division.h"
#include "Support/RewriteRemark.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

namespace {

/// A number as an i1 and an unsigned i32. Zero may have either sign.
struct Split {
  Value *IsNegative = nullptr, *Magnitude = nullptr;
  /// Whether the number is known to be a signed i32.
  bool FitsWord = false;
  /// Whether the magnitude is short even where the original number is poison.
  bool IsAlwaysShort = false;
};

class Divider {
public:
  Divider(Function &F, const LoopAnalyses &Analyses)
      : Analyses(Analyses), Ranges(Analyses.LI, Analyses.SE),
        Builder(F.getContext(), InstSimplifyFolder(F.getDataLayout())) {}

  void visit(const DomTreeNode &Block);
  bool replaceDivisions();

private:
  void divide(Instruction &I, Instruction::BinaryOps Opcode, Value *Dividend,
              Value *Divisor);
  Split splitDividend(Value *V, bool Signed);
  Split splitDivisor(Value *V, bool Signed);
  Value *join(const Split &Number);
  Value *definite(Value *V);
  Split splitWord(Value *Word, bool MayBeNegative);
  Value *negateIf(Value *Condition, Value *V) {
    return Builder.CreateSelect(Condition, Builder.CreateNeg(V), V);
  }

  const LoopAnalyses &Analyses;
  RangeFacts Ranges;
  IRBuilder<InstSimplifyFolder> Builder;
  MapVector<Value *, Split> Results;
  DominatingMap<std::pair<Value *, unsigned>, Split> Dividends, Divisors;
  DenseMap<Value *, Value *> Frozen;
};

} // namespace

/// Freezes \p V once, where it is defined.
Value *Divider::definite(Value *V) {
  if (isGuaranteedNotToBeUndefOrPoison(V))
    return V;
  auto *Definition = dyn_cast<Instruction>(V);
  if (Definition && Definition->isTerminator())
    return Builder.CreateFreeze(V);
  Value *&Copy = Frozen[V];
  if (!Copy) {
    BasicBlock &Entry = *Analyses.DT.getRoot();
    Copy = new FreezeInst(V, "",
                          Definition ? *Definition->getInsertionPointAfterDef()
                                     : Entry.getFirstNonPHIOrDbgOrAlloca());
  }
  return Copy;
}

Split Divider::splitWord(Value *Word, bool MayBeNegative) {
  if (!MayBeNegative)
    return {Builder.getFalse(), Word};
  // Neighboring elements differ in their low bits, and share a sign.
  Value *Sign = Word, *Rest;
  if (match(Word, m_Or(m_Value(Rest), m_NonNegative())))
    Sign = Rest;
  Value *IsNegative = Builder.CreateIsNeg(Sign);
  return {IsNegative, negateIf(IsNegative, Word), /*FitsWord=*/true};
}

/// Has no magnitude if \p V may be too large.
Split Divider::splitDividend(Value *V, bool Signed) {
  if (Split Earlier = Results.lookup(V); Earlier.Magnitude)
    return Signed || match(Earlier.IsNegative, m_Zero()) ? Earlier : Split();
  if (ArrayRef<Split> Same = Dividends.lookup({V, Signed}); !Same.empty())
    return Same.back();

  Value *Word;
  ConstantRange Range = Ranges.rangeOf(V);
  bool IsFrozenWord = match(V, m_Freeze(m_SExt(m_Value(Word)))) &&
                      Word->getType()->isIntegerTy(32);
  bool MayBeNegative = IsFrozenWord || !Range.isAllNonNegative();
  if (MayBeNegative
          ? !Signed || (!IsFrozenWord && Range.getMinSignedBits() > 32)
          : Range.getUnsignedMax().uge(UINT32_MAX))
    return {};

  IRBuilderBase::InsertPointGuard Restore(Builder);
  if (IsFrozenWord)
    Builder.SetInsertPoint(cast<Instruction>(V));
  else
    Word = Builder.CreateTrunc(V, Builder.getInt32Ty());
  Value *Rest;
  const APInt *Bits;
  Word = match(Word, m_Or(m_Value(Rest), m_APInt(Bits)))
             ? Builder.CreateOr(definite(Rest), *Bits)
             : definite(Word);
  // Frozen poison may be any number, and so it may as well be a short one.
  if (IsFrozenWord)
    cast<User>(V)->setOperand(0, Builder.CreateSExt(Word, V->getType()));

  Split Number = splitWord(Word, MayBeNegative);
  Number.FitsWord |= Range.getMinSignedBits() <= 32;
  Number.IsAlwaysShort = MayBeNegative || isGuaranteedNotToBePoison(V);
  Dividends.insert({V, Signed}, Number);
  return Number;
}

Split Divider::splitDivisor(Value *V, bool Signed) {
  if (ArrayRef<Split> Same = Divisors.lookup({V, Signed}); !Same.empty())
    return Same.back();
  Signed &= !Ranges.rangeOf(V).isAllNonNegative();
  IRBuilderBase::InsertPointGuard Restore(Builder);
  Builder.SetInsertPoint(
      hoistOutOfLoops(&*Builder.GetInsertPoint(), Analyses.DT, Analyses.LI,
                      [&](const Loop &L) { return L.isLoopInvariant(V); }));
  V = definite(V);
  Value *IsNegative = Signed ? Builder.CreateIsNeg(V) : Builder.getFalse();
  Value *Wide = negateIf(IsNegative, V);
  Type *Word = Builder.getInt32Ty();
  Value *Fits = Builder.CreateIsNull(
      Builder.CreateTrunc(Builder.CreateLShr(Wide, 32), Word));
  return {IsNegative,
          Builder.CreateSelect(Fits, Builder.CreateTrunc(Wide, Word),
                               Builder.getInt32(UINT32_MAX))};
}

void Divider::divide(Instruction &I, Instruction::BinaryOps Opcode,
                     Value *Dividend, Value *Divisor) {
  // Selection does well with a constant, given a number in the usual form.
  if (isa<Constant>(Divisor) && !Results.contains(Dividend))
    return;
  bool Signed = Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
  Builder.SetInsertPoint(&I);
  Split A = splitDividend(Dividend, Signed);
  if (!A.Magnitude)
    return;
  Split B = splitDivisor(Divisor, Signed);
  Divisors.insert({Divisor, Signed}, B);
  if (Opcode == Instruction::SRem || Opcode == Instruction::URem) {
    Results[&I] = {A.IsNegative, Builder.CreateURem(A.Magnitude, B.Magnitude),
                   A.FitsWord || match(B.Magnitude, m_NonNegative()),
                   A.IsAlwaysShort};
    return;
  }
  Results[&I] = {Builder.CreateXor(A.IsNegative, B.IsNegative),
                 Builder.CreateUDiv(A.Magnitude, B.Magnitude),
                 A.FitsWord && match(B.IsNegative, m_Zero()), A.IsAlwaysShort};
}

void Divider::visit(const DomTreeNode &Block) {
  Ranges.enter(Block);
  Dividends.enter(Block);
  Divisors.enter(Block);
  for (Instruction &I : *Block.getBlock()) {
    Ranges.pass(I);
    if (!I.getType()->isIntegerTy(64))
      continue;
    Value *Dividend, *Divisor, *Quotient;
    if (I.isIntDivRem()) {
      divide(I, Instruction::BinaryOps(I.getOpcode()), I.getOperand(0),
             I.getOperand(1));
    } else if (match(&I, m_Sub(m_Value(Dividend),
                               m_c_Mul(m_Value(Quotient,
                                               m_IDiv(m_Deferred(Dividend),
                                                      m_Value(Divisor))),
                                       m_Deferred(Divisor)))) &&
               Results.contains(Quotient)) {
      divide(I,
             match(Quotient, m_SDiv(m_Value(), m_Value())) ? Instruction::SRem
                                                           : Instruction::URem,
             Dividend, Divisor);
    } else if (isa<FreezeInst>(I) &&
               Results.lookup(I.getOperand(0)).IsAlwaysShort) {
      Results.insert({&I, Results.lookup(I.getOperand(0))});
    }
  }
}

Value *Divider::join(const Split &Number) {
  Type *Wide = Builder.getInt64Ty();
  if (Number.FitsWord && !match(Number.IsNegative, m_Zero()))
    return Builder.CreateSExt(negateIf(Number.IsNegative, Number.Magnitude),
                              Wide);
  return negateIf(Number.IsNegative,
                  Builder.CreateZExt(Number.Magnitude, Wide));
}

bool Divider::replaceDivisions() {
  SmallVector<WeakTrackingVH> Replaced;
  // A later result may use an earlier one as its divisor, but not the reverse.
  for (auto &[Old, Number] : reverse(Results)) {
    auto *I = cast<Instruction>(Old);
    if (I->isIntDivRem())
      remarkOnRewrite(
          *I, "short-dividend",
          "a 64-bit division of a 32-bit number needs only 32 bits");
    Builder.SetInsertPoint(I);
    I->replaceAllUsesWith(join(Number));
    Replaced.push_back(I);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
  return !Results.empty();
}

bool ptxfold::divideShortDividends(Function &F, const LoopAnalyses &Analyses) {
  if (none_of(instructions(F), [](const Instruction &I) {
        return I.isIntDivRem() && I.getType()->isIntegerTy(64);
      }))
    return false;
  Divider Walker(F, Analyses);
  for (const DomTreeNode *Block : depth_first(Analyses.DT.getRootNode()))
    Walker.visit(*Block);
  return Walker.replaceDivisions();
}
