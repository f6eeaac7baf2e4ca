//===- VeiledBugs.cpp - ptxas's known bugs, in disguise -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "VeiledBugs.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace ptxfold::generate;

namespace {
/// docs/internals/workarounds.md describes these bugs.
struct Patterns {
  Value *negatedMinMax();
  Value *shortNegation();
  Value *signOfAbs();
  Value *packedAddConstant();
  Value *extendedHalf();
  Value *highProduct();
  Value *negativeShift();
  Value *shortMinMaxTest();
  Value *signSelector();
  Value *testedComplement();
  Value *testedHalf();
  Value *mergedTruths();
  Value *wideScale();

  Value *zero(Type *Ty) { return B.CreateZExtOrTrunc(R.pickFrom(Zeros), Ty); }
  Value *late(Type *Ty, int64_t Number);
  Value *veiled(Value *X);
  Value *negated(Value *X);
  Value *choice(Value *Test);
  Value *folded(Value *X);
  Value *half(Value *Pair, unsigned Index);
  Value *branch(Value *Test, Value *Otherwise, function_ref<Value *()> Then);

  IRBuilderBase &B;
  Random &R;
  SASSExpressions &E;
  ArrayRef<Value *> Zeros;
  Value *Scratch;
  Type *Short = B.getInt16Ty(), *Word = B.getInt32Ty(), *Long = B.getInt64Ty();
};
} // namespace

/// \p Number, perhaps only once ptxas has found a zero.
Value *Patterns::late(Type *Ty, int64_t Number) {
  auto Literal = [&](int64_t Bits) {
    return B.getInt(wrapped(Ty->getIntegerBitWidth(), Bits));
  };
  if (R.chance(40))
    return Literal(Number);
  Value *Zero = zero(Ty);
  if (int Shift = countr_zero(uint64_t(Number)); Number && R.chance(30))
    return B.CreateShl(B.CreateAdd(Zero, Literal(Number >> Shift)), Shift);
  return B.CreateBinOp(R.pick({Instruction::Add, Instruction::Sub,
                               Instruction::Xor, Instruction::Or}),
                       Literal(Number), Zero);
}

/// \p X, perhaps only once ptxas has found a zero.
Value *Patterns::veiled(Value *X) {
  if (R.chance(45))
    return X;
  Type *Ty = X->getType();
  Value *Zero = zero(Ty), *Other = E.load(Ty);
  switch (R.below(10)) {
  case 0:
    return B.CreateMul(X, B.CreateAdd(Zero, ConstantInt::get(Ty, 1)));
  case 1:
    return B.CreateAnd(X, B.CreateNot(Zero));
  case 2:
    return B.CreateSelect(B.CreateIsNull(Zero), X, Other);
  case 3:
    return B.CreateAdd(X, B.CreateMul(Other, Zero));
  case 4:
    Zero = B.CreateAnd(Zero, 7);
    return B.CreateBinOp(
        R.pick({Instruction::Shl, Instruction::LShr, Instruction::AShr}), X,
        Zero);
  case 5:
    return B.CreateBinaryIntrinsic(Intrinsic::umax, X, Zero);
  case 6:
    return B.CreateSub(E.hidden(B.CreateAdd(X, Other)), Other);
  case 7:
    return E.throughStack(X, zero(Word), /*Index=*/0);
  default:
    return B.CreateBinOp(R.pick({Instruction::Add, Instruction::Sub,
                                 Instruction::Xor, Instruction::Or}),
                         X, Zero);
  }
}

Value *Patterns::negated(Value *X) {
  Type *Ty = X->getType();
  Value *Other = E.load(Ty);
  switch (R.below(4)) {
  case 0:
    return B.CreateMul(X, late(Ty, -1));
  case 1:
    X = B.CreateXor(X, late(Ty, -1));
    return B.CreateAdd(X, late(Ty, 1));
  case 2:
    X = B.CreateAdd(Other, X);
    return B.CreateSub(B.CreateAdd(Other, zero(Ty)), X);
  default:
    return B.CreateSub(late(Ty, 0), X);
  }
}

Value *Patterns::choice(Value *Test) {
  return B.CreateSelect(Test, B.getInt32(7), E.load(Word));
}

/// A word that depends on both words of \p X.
Value *Patterns::folded(Value *X) {
  return B.CreateTrunc(B.CreateXor(X, B.CreateLShr(X, 31)), Word);
}

Value *Patterns::half(Value *Pair, unsigned Index) {
  return B.CreateExtractElement(
      B.CreateBitCast(Pair, FixedVectorType::get(Short, 2)), Index);
}

/// A branch that a store keeps from becoming a select.
Value *Patterns::branch(Value *Test, Value *Otherwise,
                        function_ref<Value *()> Then) {
  BasicBlock *From = B.GetInsertBlock();
  auto *Taken = BasicBlock::Create(B.getContext(), "", From->getParent());
  auto *Join = BasicBlock::Create(B.getContext(), "", From->getParent());
  B.CreateCondBr(Test, Taken, Join);
  B.SetInsertPoint(Taken);
  B.CreateStore(E.load(Word), Scratch);
  Value *Result = Then();
  B.CreateBr(Join);
  B.SetInsertPoint(Join);
  PHINode *Phi = B.CreatePHI(Result->getType(), 2);
  Phi->addIncoming(Otherwise, From);
  Phi->addIncoming(Result, Taken);
  return Phi;
}

Value *Patterns::negatedMinMax() {
  Type *Ty = R.chance(80) ? Word : Short;
  bool IsMin = R.chance(50);
  Value *X = negated(E.load(Ty));
  for (unsigned Links = R.between(2, 3); Links; --Links) {
    X = veiled(X);
    Value *Other = E.load(Ty);
    X = R.chance(20) ? B.CreateSelect(B.CreateICmp(IsMin ? CmpInst::ICMP_SLT
                                                         : CmpInst::ICMP_SGT,
                                                   X, Other),
                                      veiled(X), Other)
                     : B.CreateBinaryIntrinsic(
                           IsMin ? Intrinsic::smin : Intrinsic::smax, X, Other);
  }
  return B.CreateSExt(X, Word);
}

Value *Patterns::shortNegation() {
  Value *X = veiled(negated(E.load(Short)));
  return R.chance(50) ? B.CreateSExt(X, Word)
                      : choice(B.CreateICmpSLT(X, E.load(Short)));
}

Value *Patterns::signOfAbs() {
  Type *Ty = R.pick({Short, Word, Word, Long});
  Value *X = E.load(Ty);
  if (R.chance(70)) {
    X = B.CreateBinaryIntrinsic(Intrinsic::abs, X, B.getFalse());
  } else if (Value *Opposite = negated(X); R.chance(50)) {
    X = B.CreateBinaryIntrinsic(Intrinsic::smax, X, Opposite);
  } else {
    X = B.CreateSelect(B.CreateICmpSLT(X, late(Ty, 0)), Opposite, X);
  }
  X = veiled(X);
  switch (R.below(4)) {
  case 0:
    return B.CreateBitCast(B.CreateUIToFP(X, B.getFloatTy()), Word);
  case 1:
    X = B.CreateBinaryIntrinsic(Intrinsic::smax, X, late(Ty, 0));
    return B.CreateTrunc(
        B.CreateUDiv(B.CreateSExt(X, Long), B.getInt64(1 << 30)), Word);
  default:
    Value *Bound = late(Ty, R.between(-1, 3));
    return choice(B.CreateICmp(R.pick({CmpInst::ICMP_SLT, CmpInst::ICMP_SGT,
                                       CmpInst::ICMP_ULT, CmpInst::ICMP_UGT}),
                               X, Bound));
  }
}

Value *Patterns::packedAddConstant() {
  Value *X = E.load(FixedVectorType::get(Short, 2));
  X = B.CreateAdd(X,
                  B.CreateBitCast(veiled(late(Word, 0x50003)), X->getType()));
  X = veiled(B.CreateBitCast(X, Word));
  return B.CreateZExt(half(X, R.below(2)), Word);
}

Value *Patterns::extendedHalf() {
  Value *X = E.load(R.chance(50) ? Short : B.getInt8Ty());
  X = veiled(B.CreateIntCast(X, Word, /*isSigned=*/R.chance(70)));
  return B.CreateZExt(half(E.hidden(X), 1), Word);
}

Value *Patterns::highProduct() {
  Value *Sum = E.load(Word), *X = E.load(Word);
  Value *Step = R.chance(70) ? E.highProduct(X, E.load(Word))
                             : B.CreateUDiv(X, B.CreateOr(late(Word, 641), 1));
  Step = veiled(Step);
  for (unsigned Terms = R.between(3, 5); Terms; --Terms)
    Sum = B.CreateAdd(Sum, Step);
  return Sum;
}

Value *Patterns::negativeShift() {
  Type *Ty = R.pick({Short, Word, Word, Word, Long});
  unsigned Width = Ty->getIntegerBitWidth();
  int64_t High = APInt::getHighBitsSet(Width, R.between(1, 4)).getSExtValue();
  Value *X = E.load(Ty);
  if (R.chance(20)) {
    Value *First = late(Ty, High), *Second = late(Ty, -5);
    X = B.CreateSelect(B.CreateIsNeg(X), First, Second);
  } else if (R.chance(20)) {
    X = B.CreateOr(X, late(Ty, High >> 4));
    X = B.CreateMul(X, late(Ty, 16));
  } else {
    X = R.chance(30) ? B.CreateLShr(X, 5) : X;
    Value *Bits = late(Ty, High);
    X = B.CreateBinOp(R.pick({Instruction::Or, Instruction::Or,
                              Instruction::Add, Instruction::Xor}),
                      X, Bits);
  }
  X = veiled(X);
  X = veiled(B.CreateAShr(X, B.CreateAnd(late(Ty, R.between(3, 9)), 15)));
  if (R.chance(50))
    return choice(B.CreateICmpULT(X, late(Ty, High >> 3)));
  return B.CreateZExtOrTrunc(B.CreateLShr(X, Width - 4), Word);
}

Value *Patterns::shortMinMaxTest() {
  using namespace Intrinsic;
  ID Operation = R.pick({smin, smax, umin, umax});
  Value *Bound = late(Short, R.between(-1, 5)), *X;
  if (R.chance(70)) {
    X = B.CreateBinaryIntrinsic(Operation, E.load(Short), Bound);
  } else {
    X = E.load(FixedVectorType::get(Short, 2));
    X = B.CreateBinaryIntrinsic(Operation, X, B.CreateVectorSplat(2, Bound));
    X = half(X, R.below(2));
  }
  X = veiled(X);
  return choice(
      B.CreateICmp(R.pick({CmpInst::ICMP_EQ, CmpInst::ICMP_NE}), X, Bound));
}

Value *Patterns::signSelector() {
  Value *X = B.CreateIntrinsic(
      Intrinsic::nvvm_prmt,
      {E.load(Word), E.load(Word), veiled(late(Word, R.below(0x10000)))});
  X = veiled(X);
  return B.CreateAnd(X, late(Word, R.pick({0xff, 0xff00, 0xffff})));
}

Value *Patterns::testedComplement() {
  Type *Ty = R.pick({Short, Word, Word, Word, Long});
  Value *X = E.load(Ty), *Flipped = veiled(X);
  Flipped = B.CreateXor(Flipped, late(Ty, -1));
  Value *Tested = veiled(X), *Bound = late(Ty, R.between(-1, 1));
  Value *Result = branch(B.CreateICmpEQ(Tested, Bound), Flipped, [&] {
    Value *Other = E.load(Ty);
    return B.CreateBinOp(
        R.pick({Instruction::And, Instruction::Or, Instruction::Xor}),
        B.CreateMul(Other, ConstantInt::get(Ty, 77)), Flipped);
  });
  return B.CreateZExtOrTrunc(Result, Word);
}

Value *Patterns::testedHalf() {
  using namespace Intrinsic;
  Type *Ty = R.chance(60) ? Long : Word;
  Value *X = E.load(Ty), *Tested = veiled(X);
  Value *Bound = late(
      Ty, R.pick<int64_t>({1, 256, 65536, -65536, Ty == Long ? 1LL << 32 : 0}));
  return branch(B.CreateICmpEQ(Tested, Bound), E.load(Word), [&] {
    Value *Same = veiled(E.hidden(X));
    if (Ty == Word)
      return B.CreateZExt(half(Same, 1), Word);
    Same =
        R.chance(25)
            ? B.CreateBinaryIntrinsic(R.pick({ctlz, cttz}), Same, B.getFalse())
            : B.CreateUnaryIntrinsic(R.pick({ctpop, bitreverse, bswap}), Same);
    return folded(Same);
  });
}

/// The chain is a loop of its own, so that LLVM does not multiply it out.
Value *Patterns::wideScale() {
  unsigned Bits = R.pick({1, 8, 8, 16, 20});
  Value *Term = E.load(Long), *Start = R.chance(50) ? Term : late(Long, 1);
  BasicBlock *Before = B.GetInsertBlock();
  auto *Body = BasicBlock::Create(B.getContext(), "", Before->getParent());
  auto *Exit = BasicBlock::Create(B.getContext(), "", Before->getParent());
  B.CreateBr(Body);
  B.SetInsertPoint(Body);
  PHINode *Sum = B.CreatePHI(Long, 2), *Count = B.CreatePHI(Word, 2);
  Value *Next = veiled(Sum);
  if (Bits == 1)
    Next = B.CreateAdd(B.CreateAdd(Term, Next), Sum);
  else if (R.chance(50))
    Next =
        B.CreateAdd(B.CreateShl(Next, B.CreateAnd(late(Long, Bits), 63)), Term);
  else
    Next = B.CreateAdd(B.CreateMul(Next, late(Long, 1LL << Bits)), Term);
  Next = B.CreateAdd(Next, B.getInt64(R.below(3)));
  Value *NextCount = B.CreateAdd(Count, B.getInt32(1));
  Sum->addIncoming(Start, Before);
  Sum->addIncoming(Next, Body);
  Count->addIncoming(B.getInt32(0), Before);
  Count->addIncoming(NextCount, Body);
  B.CreateCondBr(B.CreateICmpULT(NextCount, B.getInt32(32 / Bits + 2)), Body,
                 Exit);
  B.SetInsertPoint(Exit);
  return folded(Next);
}

Value *Patterns::mergedTruths() {
  Value *One = R.chance(70)
                   ? late(Word, bit_cast<int32_t>(1.0f))
                   : B.CreateBitCast(
                         B.CreateSIToFP(late(Word, 1), B.getFloatTy()), Word);
  // No literal need look like a float.
  if (R.chance(15))
    One = B.CreateAdd(late(Word, 3), late(Word, bit_cast<int32_t>(1.0f) - 3));
  else if (R.chance(15))
    One = B.CreateXor(B.CreateLShr(late(Word, -1), 2),
                      B.CreateLShr(late(Word, -2), 9));
  Value *First = veiled(One), *Second = veiled(late(Word, -1));
  if (R.chance(50))
    std::swap(First, Second);
  return branch(B.CreateIsNeg(E.load(Word)), First, [&] { return Second; });
}

Value *ptxfold::generate::emitVeiledBug(IRBuilderBase &B, Random &R,
                                        SASSExpressions &E,
                                        ArrayRef<Value *> Zeros,
                                        Value *Scratch) {
  using P = Patterns;
  auto Pattern = R.pick(
      {&P::negatedMinMax, &P::negatedMinMax, &P::shortNegation, &P::signOfAbs,
       &P::packedAddConstant, &P::extendedHalf, &P::highProduct,
       &P::negativeShift, &P::shortMinMaxTest, &P::signSelector,
       &P::testedComplement, &P::testedHalf, &P::mergedTruths, &P::wideScale});
  return (Patterns{B, R, E, Zeros, Scratch}.*Pattern)();
}
