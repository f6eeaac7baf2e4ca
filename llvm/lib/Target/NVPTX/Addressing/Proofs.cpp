//===- Proofs.cpp - When arithmetic may leave an extension ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every answer holds provided that the operation's result is not poison.
// docs/internals/addressing.md has the arguments;
// test/Addressing/exhaustive.test checks them at 8 bits.
//
//===----------------------------------------------------------------------===//

#include "Addressing/Proofs.h"
#include "Addressing/Polynomial.h"
#include "Analysis/RangeFacts.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

bool ptxfold::isDisjointOr(const BinaryOperator &Op) {
  auto *Or = dyn_cast<PossiblyDisjointInst>(&Op);
  return Or && (Or->isDisjoint() ||
                haveNoCommonBitsSet(Op.getOperand(0), Op.getOperand(1),
                                    Op.getDataLayout()));
}

static bool staysInRange(const BinaryOperator &Op, bool Signed,
                         RangeFacts &Ranges) {
  ConstantRange Safe = ConstantRange::makeGuaranteedNoWrapRegion(
      Op.getOpcode(), Ranges.rangeOf(Op.getOperand(1)),
      Signed ? OverflowingBinaryOperator::NoSignedWrap
             : OverflowingBinaryOperator::NoUnsignedWrap);
  return Safe.contains(Ranges.rangeOf(Op.getOperand(0)));
}

std::optional<Rule> ptxfold::proveNoWrap(const BinaryOperator &Op, bool Signed,
                                         RangeFacts &Ranges) {
  if (isDisjointOr(Op))
    return Rule::DisjointBits;
  if (!isa<OverflowingBinaryOperator>(Op))
    return std::nullopt;
  if (Signed ? Op.hasNoSignedWrap() : Op.hasNoUnsignedWrap())
    return Signed ? Rule::NoSignedWrap : Rule::NoUnsignedWrap;
  if (staysInRange(Op, Signed, Ranges))
    return Rule::Range;
  return std::nullopt;
}

bool ptxfold::differByExactly(const ConstantRange &A, const ConstantRange &B,
                              const APInt &Difference, bool Signed) {
  // The true difference is Difference, or one period above or below it.
  unsigned Width = Difference.getBitWidth(), Roomy = Width + 2;
  auto Widen = [&](const ConstantRange &R) {
    return Signed ? R.signExtend(Roomy) : R.zeroExtend(Roomy);
  };
  ConstantRange Possible = Widen(B).sub(Widen(A));
  APInt Claimed = Difference.sext(Roomy);
  APInt Period = APInt::getOneBitSet(Roomy, Width);
  return Difference.isZero() || (!Possible.contains(Claimed + Period) &&
                                 !Possible.contains(Claimed - Period));
}

/// The low bits of \p T that are clear. The sign bit is never counted, so what
/// goes into them means the same under sext and zext.
static unsigned clearBitsOf(const Term &T, unsigned Width,
                            const DataLayout &DL) {
  unsigned Zeros = countr_zero(uint64_t(T.Scale));
  for (const Atom *A : T.Product.factors())
    if (A->Opaque && Zeros < Width - 1)
      Zeros += computeKnownBits(A->Opaque, DL).countMinTrailingZeros();
  return std::min(Zeros, Width - 1);
}

uint64_t ptxfold::constantBelowTerms(const Polynomial &P,
                                     const DataLayout &DL) {
  if (!P.constant())
    return 0;
  unsigned Clear = P.width() - 1;
  for (const Term &T : P.terms())
    Clear = std::min(Clear, clearBitsOf(T, P.width(), DL));
  return P.constant() & maskTrailingOnes<uint64_t>(Clear);
}

static ConstantRange rangeOf(const Polynomial &P, RangeFacts &Ranges);

static ConstantRange rangeOf(const Atom &A, RangeFacts &Ranges) {
  if (A.Opaque)
    return A.Opaque->getType()->isIntegerTy()
               ? Ranges.rangeOf(A.Opaque).zextOrTrunc(A.Width)
               : ConstantRange::getFull(A.Width);
  ConstantRange Left = rangeOf(*A.Left, Ranges);
  return A.Right ? Left.binaryOp(Instruction::BinaryOps(A.Opcode),
                                 rangeOf(*A.Right, Ranges))
                 : Left.castOp(Instruction::CastOps(A.Opcode), A.Width);
}

static ConstantRange rangeOf(const Term &T, unsigned Width,
                             RangeFacts &Ranges) {
  ConstantRange Range(APInt(Width, T.Scale, /*isSigned=*/true));
  for (const Atom *A : T.Product.factors())
    Range = Range.multiply(rangeOf(*A, Ranges));
  return Range;
}

static ConstantRange rangeOf(const Polynomial &P, RangeFacts &Ranges) {
  ConstantRange Range(APInt(P.width(), P.constant(), /*isSigned=*/true));
  for (const Term &T : P.terms())
    Range = Range.add(rangeOf(T, P.width(), Ranges));
  return Range;
}

uint64_t ptxfold::constantInsideWindow(const Polynomial &P, RangeFacts &Ranges,
                                       const DataLayout &DL) {
  if (!P.constant() || P.terms().size() < 2)
    return 0;
  SmallVector<std::pair<unsigned, const Term *>> ByClearBits;
  for (const Term &T : P.terms())
    ByClearBits.emplace_back(clearBitsOf(T, P.width(), DL), &T);
  sort(ByClearBits, less_first());

  // Each term in turn is the least of the large ones.
  uint64_t Best = 0, SmallTerms = 0;
  for (auto [Clear, T] : ByClearBits) {
    uint64_t Mask = maskTrailingOnes<uint64_t>(Clear),
             Low = P.constant() & Mask;
    if (SmallTerms <= Mask - Low)
      Best = Low;
    SmallTerms = SaturatingAdd(
        SmallTerms,
        rangeOf(*T, P.width(), Ranges).getUnsignedMax().getZExtValue());
  }
  return Best;
}

/// Moves the constants that are xored into \p V to \p Bits.
static Value *peelConstantBits(Value *V, APInt &Bits) {
  Value *Rest;
  const APInt *C;
  if (match(V, m_APInt(C))) {
    Bits ^= *C;
    return nullptr;
  }
  if (!match(V, m_CombineOr(m_Xor(m_Value(Rest), m_APInt(C)),
                            m_DisjointOr(m_Value(Rest), m_APInt(C)))))
    return V;
  Bits ^= *C;
  return Rest;
}

XorParts ptxfold::splitXor(const BinaryOperator &Xor) {
  APInt Bits = APInt::getZero(Xor.getType()->getIntegerBitWidth());
  Value *Left = peelConstantBits(Xor.getOperand(0), Bits);
  Value *Right = peelConstantBits(Xor.getOperand(1), Bits);
  if (!Left)
    std::swap(Left, Right);
  APInt Added = Bits;
  Added.clearSignBit();
  for (Value *Operand : {Left, Right})
    if (Operand && !Added.isZero())
      Added &= computeKnownBits(Operand, Xor.getDataLayout()).Zero;
  return {Left, Right, Bits ^ Added, Added};
}

std::optional<Division> ptxfold::asDivision(const BinaryOperator &Op,
                                            RangeFacts &Ranges) {
  const APInt *C;
  if (!match(Op.getOperand(1), m_APInt(C)))
    return std::nullopt;
  unsigned Width = C->getBitWidth();
  if (Op.getOpcode() == Instruction::UDiv && C->ugt(1))
    return Division{*C, false};
  if (!match(&Op, m_Shr(m_Value(), m_Value())) || C->isZero() || C->uge(Width))
    return std::nullopt;
  return Division{APInt::getOneBitSet(Width, C->getZExtValue()),
                  Op.getOpcode() == Instruction::AShr &&
                      !Ranges.rangeOf(Op.getOperand(0)).isAllNonNegative()};
}

/// How much can be taken from \p V without wrap, as far as is known.
static APInt roomBelow(Value *V, bool Signed, RangeFacts &Ranges) {
  ConstantRange Range = Ranges.rangeOf(V);
  APInt Room = Signed ? Range.getSignedMin() -
                            APInt::getSignedMinValue(Range.getBitWidth())
                      : Range.getUnsignedMin();
  auto *Sum = dyn_cast<BinaryOperator>(V);
  const APInt *C;
  if (Sum &&
      is_contained({Instruction::Add, Instruction::Or}, Sum->getOpcode()) &&
      match(Sum->getOperand(1), m_APInt(C)) && C->isNonNegative() &&
      proveNoWrap(*Sum, Signed, Ranges))
    return APIntOps::umax(Room, *C);
  return Room;
}

uint64_t ptxfold::constantOutsideQuotient(Value *Dividend,
                                          const Polynomial &Form,
                                          const Division &By,
                                          RangeFacts &Ranges,
                                          const DataLayout &DL) {
  uint64_t Divisor = By.Divisor.getZExtValue();
  uint64_t Multiple = 0;
  if (Form.constant() > 0)
    Multiple = alignDown(
        roomBelow(Dividend, By.Signed, Ranges).getLimitedValue(Form.constant()),
        Divisor);
  uint64_t ShiftedOut = By.Divisor.isPowerOf2()
                            ? constantBelowTerms(Form, DL) & (Divisor - 1)
                            : 0;
  return Multiple + ShiftedOut;
}

bool ptxfold::mayBreakFlags(const Value *V, RangeFacts &Ranges) {
  auto *Op = dyn_cast<Operator>(V);
  if (!Op || !Op->hasPoisonGeneratingFlags())
    return false;
  if (isa<ZExtInst>(V))
    return !Ranges.rangeOf(Op->getOperand(0)).isAllNonNegative();
  if (isa<PossiblyDisjointInst>(V))
    return !haveNoCommonBitsSet(Op->getOperand(0), Op->getOperand(1),
                                cast<Instruction>(V)->getDataLayout());
  auto *Binary = dyn_cast<BinaryOperator>(V);
  if (!Binary || !isa<OverflowingBinaryOperator>(V))
    return true;
  return (Binary->hasNoSignedWrap() && !staysInRange(*Binary, true, Ranges)) ||
         (Binary->hasNoUnsignedWrap() && !staysInRange(*Binary, false, Ranges));
}
