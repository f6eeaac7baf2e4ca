//===- Proofs.cpp - When arithmetic may leave an extension ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every answer holds provided that the operation's result is not poison.
// docs/addressing.md has the arguments; test/Addressing/exhaustive.test checks
// them at 8 bits.
//
//===----------------------------------------------------------------------===//

#include "Addressing/Proofs.h"
#include "Addressing/Polynomial.h"
#include "Addressing/RangeFacts.h"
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

std::optional<Rule> ptxfold::proveNoWrap(const BinaryOperator &Op, bool Signed,
                                         RangeFacts &Ranges) {
  if (isDisjointOr(Op))
    return Rule::DisjointBits;
  if (!isa<OverflowingBinaryOperator>(Op))
    return std::nullopt;
  if (Signed ? Op.hasNoSignedWrap() : Op.hasNoUnsignedWrap())
    return Signed ? Rule::NoSignedWrap : Rule::NoUnsignedWrap;
  ConstantRange Safe = ConstantRange::makeGuaranteedNoWrapRegion(
      Op.getOpcode(), Ranges.rangeOf(Op.getOperand(1)),
      Signed ? OverflowingBinaryOperator::NoSignedWrap
             : OverflowingBinaryOperator::NoUnsignedWrap);
  if (Safe.contains(Ranges.rangeOf(Op.getOperand(0))))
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

uint64_t ptxfold::constantBelowTerms(const Polynomial &P,
                                     const DataLayout &DL) {
  if (!P.constant())
    return 0;
  // The sign bit is never taken, so the bits are the same under sext and zext.
  unsigned Clear = P.width() - 1;
  for (const Term &T : P.terms()) {
    unsigned Zeros = countr_zero(uint64_t(T.Scale));
    for (const Atom *A : T.Product.factors())
      if (A->Opaque && Zeros < Clear)
        Zeros += computeKnownBits(A->Opaque, DL).countMinTrailingZeros();
    Clear = std::min(Clear, Zeros);
  }
  return P.constant() & maskTrailingOnes<uint64_t>(Clear);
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

std::optional<QuotientParts> ptxfold::splitQuotient(const BinaryOperator &Op,
                                                    RangeFacts &Ranges) {
  const APInt *C;
  if (!match(Op.getOperand(1), m_APInt(C)))
    return std::nullopt;
  unsigned Width = C->getBitWidth();
  APInt Zero = APInt::getZero(Width);
  QuotientParts Parts{Op.getOperand(0), Zero, *C, Zero};
  if (Op.getOpcode() == Instruction::LShr && C->ult(Width))
    Parts.Divisor = APInt::getOneBitSet(Width, C->getZExtValue());
  else if (Op.getOpcode() != Instruction::UDiv)
    return std::nullopt;
  if (Parts.Divisor.ule(1))
    return std::nullopt;

  auto *Sum = dyn_cast<BinaryOperator>(Parts.Dividend);
  if (Sum &&
      is_contained({Instruction::Add, Instruction::Or}, Sum->getOpcode()) &&
      match(Sum->getOperand(1), m_APInt(C)) &&
      proveNoWrap(*Sum, /*Signed=*/false, Ranges)) {
    Parts.Dividend = Sum->getOperand(0);
    APInt::udivrem(*C, Parts.Divisor, Parts.Added, Parts.Remainder);
  }
  return Parts;
}
