//===- IntegerIntrinsics.cpp - Carry-less and fixed-point arithmetic ------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's legalizer fails on these at many types, or calls a runtime library. In
// the IR they are plain arithmetic at twice the width:
//
//   udiv.fix(i32 %a, i32 %b, 4)   =>   trunc((zext(%a) << 4) / zext(%b))
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "Legalize/ReplaceIntrinsics.h"

using namespace llvm;

/// An ordinary product is a carry-less one if no carry reaches a bit that is
/// kept. So each operand is split into parts that have every Nth bit, where no
/// column can add up to 2^N.
static Value *carrylessProduct(IRBuilder<> &Builder, Value *A, Value *B) {
  Type *Ty = A->getType();
  unsigned Width = Ty->getScalarSizeInBits(), N = 1;
  while (divideCeil(Width, N) >> N)
    ++N;
  auto Part = [&](Value *V, unsigned First) {
    APInt Mask(Width, 0);
    for (unsigned Bit = First; Bit < Width; Bit += N)
      Mask.setBit(Bit);
    return Builder.CreateAnd(V, ConstantInt::get(Ty, Mask));
  };
  SmallVector<Value *> PartsOfA, PartsOfB;
  for (unsigned I : seq(N)) {
    PartsOfA.push_back(Part(A, I));
    PartsOfB.push_back(Part(B, I));
  }
  Value *Result = Constant::getNullValue(Ty);
  for (unsigned Column : seq(N)) {
    Value *Sum = Constant::getNullValue(Ty);
    for (unsigned I : seq(N))
      Sum = Builder.CreateXor(
          Builder.CreateMul(PartsOfA[I], PartsOfB[(Column + N - I) % N]), Sum);
    Result = Builder.CreateOr(Part(Sum, Column), Result);
  }
  return Result;
}

/// Rounds towards negative infinity, as LLVM's own expansion does.
static Value *flooredQuotient(IRBuilder<> &Builder, Value *A, Value *B) {
  Value *Quotient = Builder.CreateSDiv(A, B);
  Value *IsInexact = Builder.CreateICmpNE(Builder.CreateMul(Quotient, B), A);
  Value *IsNegative = Builder.CreateIsNeg(Builder.CreateXor(A, B));
  return Builder.CreateSub(
      Quotient, Builder.CreateZExt(Builder.CreateAnd(IsInexact, IsNegative),
                                   A->getType()));
}

namespace {
struct FixedPoint {
  Intrinsic::ID ID;
  bool Divides, Signed, Saturates;
};
} // namespace

static constexpr FixedPoint FixedPointOperations[] = {
    {Intrinsic::umul_fix, false, false, false},
    {Intrinsic::umul_fix_sat, false, false, true},
    {Intrinsic::smul_fix, false, true, false},
    {Intrinsic::smul_fix_sat, false, true, true},
    {Intrinsic::udiv_fix, true, false, false},
    {Intrinsic::udiv_fix_sat, true, false, true},
    {Intrinsic::sdiv_fix, true, true, false},
    {Intrinsic::sdiv_fix_sat, true, true, true}};

static Value *expandFixedPoint(IRBuilder<> &Builder, IntrinsicInst &Call,
                               FixedPoint Op) {
  Type *Ty = Call.getType();
  unsigned Width = Ty->getScalarSizeInBits();
  unsigned Scale = cast<ConstantInt>(Call.getArgOperand(2))->getZExtValue();
  // The least integer divided by -1 needs one more bit.
  unsigned Wide =
      PowerOf2Ceil(Op.Divides ? Width + Scale + Op.Signed : 2 * Width);
  Type *WideTy = Ty->getWithNewBitWidth(Wide);
  Value *A = Builder.CreateIntCast(Call.getArgOperand(0), WideTy, Op.Signed);
  Value *B = Builder.CreateIntCast(Call.getArgOperand(1), WideTy, Op.Signed);

  Value *Result;
  if (Op.Divides) {
    A = Builder.CreateShl(A, Scale);
    Result =
        Op.Signed ? flooredQuotient(Builder, A, B) : Builder.CreateUDiv(A, B);
  } else {
    Value *Product = Builder.CreateMul(A, B);
    Result = Op.Signed ? Builder.CreateAShr(Product, Scale)
                       : Builder.CreateLShr(Product, Scale);
  }
  auto Clamp = [&](Intrinsic::ID Extreme, const APInt &Bound) {
    Result = Builder.CreateBinaryIntrinsic(Extreme, Result,
                                           ConstantInt::get(WideTy, Bound));
  };
  if (Op.Saturates && Op.Signed) {
    Clamp(Intrinsic::smin, APInt::getSignedMaxValue(Width).sext(Wide));
    Clamp(Intrinsic::smax, APInt::getSignedMinValue(Width).sext(Wide));
  } else if (Op.Saturates) {
    Clamp(Intrinsic::umin, APInt::getMaxValue(Width).zext(Wide));
  }
  return Builder.CreateTrunc(Result, Ty);
}

static Value *expand(IRBuilder<> &Builder, IntrinsicInst &Call) {
  if (Call.getIntrinsicID() == Intrinsic::clmul)
    return carrylessProduct(Builder, Call.getArgOperand(0),
                            Call.getArgOperand(1));
  for (FixedPoint Op : FixedPointOperations)
    if (Op.ID == Call.getIntrinsicID())
      return expandFixedPoint(Builder, Call, Op);
  return nullptr;
}

bool ptxfold::expandIntegerIntrinsics(Function &F) {
  return replaceIntrinsics(F, expand);
}
