//===- FloatIntrinsics.cpp - Conversions and exponents at unusual types ---===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's legalizer handles these intrinsics only at the types that C has.
// Others are expressed by plain conversions:
//
//   i128 lround(float %x)        =>   fptosi(round(%x))
//   ldexp(float %x, i64 %n)      =>   ldexp(%x, trunc(clamp(%n)))
//
// Approximate exponentials and logarithms, such as OpenCL's native_log, are
// computed in base 2, as CUDA's __expf and __logf are:
//
//   afn log(float %x)            =>   afn log2(%x) * ln(2)
//
// The function must have passed checkTypes.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "Legalize/ReplaceIntrinsics.h"

using namespace llvm;

/// half and bfloat have no conversion between them, and float holds both.
static Value *convert(IRBuilder<> &Builder, Value *X, Type *To) {
  if (X->getType() != To && X->getType()->is16bitFPTy() && To->is16bitFPTy())
    X = Builder.CreateFPExt(X, Builder.getFloatTy());
  return Builder.CreateFPCast(X, To);
}

/// Rounds to the nearest value, and steps to its neighbor if that went the
/// wrong way. Neighboring magnitudes have consecutive bit patterns.
static Value *truncateInMode(IRBuilder<> &Builder, Value *X, Type *To,
                             RoundingMode Mode) {
  Value *Nearest = Builder.CreateFPTrunc(X, To);
  if (Mode == RoundingMode::NearestTiesToEven)
    return Nearest;
  Value *Exact = Builder.CreateUnaryIntrinsic(Intrinsic::fabs, X);
  Value *Rounded = Builder.CreateUnaryIntrinsic(
      Intrinsic::fabs, Builder.CreateFPExt(Nearest, X->getType()));
  Value *AwayFromZero = Builder.CreateFCmp(
      Mode == RoundingMode::TowardPositive   ? CmpInst::FCMP_OGT
      : Mode == RoundingMode::TowardNegative ? CmpInst::FCMP_OLT
                                             : CmpInst::FCMP_FALSE,
      X, ConstantFP::getZero(X->getType()));
  Type *Bits = To->getWithNewType(Builder.getIntNTy(To->getScalarSizeInBits()));
  Value *Step = Builder.CreateSelect(
      AwayFromZero,
      Builder.CreateZExt(Builder.CreateFCmpOLT(Rounded, Exact), Bits),
      Builder.CreateSExt(Builder.CreateFCmpOGT(Rounded, Exact), Bits));
  return Builder.CreateBitCast(
      Builder.CreateAdd(Builder.CreateBitCast(Nearest, Bits), Step), To);
}

static Value *expandTruncation(IRBuilder<> &Builder, IntrinsicInst &Call) {
  Value *X = Call.getArgOperand(0);
  Metadata *Name = cast<MetadataAsValue>(Call.getArgOperand(1))->getMetadata();
  std::optional<RoundingMode> Mode =
      convertStrToRoundingMode(cast<MDString>(Name)->getString());
  // The remaining cases get a diagnostic later.
  if (!Mode || Mode == RoundingMode::NearestTiesToAway ||
      !CastInst::castIsValid(Instruction::FPTrunc, X, Call.getType()))
    return nullptr;
  return truncateInMode(Builder, X, Call.getType(), *Mode);
}

static Value *scaleByWord(IRBuilder<> &Builder, Value *X, Value *Exponent) {
  Type *Ty = Exponent->getType();
  if (Ty->getScalarSizeInBits() > 32) {
    Exponent = Builder.CreateBinaryIntrinsic(
        Intrinsic::smin, Exponent, ConstantInt::getSigned(Ty, INT32_MAX));
    Exponent = Builder.CreateBinaryIntrinsic(
        Intrinsic::smax, Exponent, ConstantInt::getSigned(Ty, INT32_MIN));
  }
  Exponent = Builder.CreateSExtOrTrunc(Exponent, Ty->getWithNewBitWidth(32));
  return Builder.CreateIntrinsic(X->getType(), Intrinsic::ldexp, {X, Exponent});
}

static Value *splitIntoWord(IRBuilder<> &Builder, IntrinsicInst &Call) {
  Value *X = Call.getArgOperand(0);
  Type *Ty = Call.getType()->getStructElementType(1);
  Value *Parts = Builder.CreateIntrinsic(
      Intrinsic::frexp, {X->getType(), Ty->getWithNewBitWidth(32)}, X);
  Value *Result =
      Builder.CreateInsertValue(PoisonValue::get(Call.getType()),
                                Builder.CreateExtractValue(Parts, 0), 0);
  return Builder.CreateInsertValue(
      Result,
      Builder.CreateSExtOrTrunc(Builder.CreateExtractValue(Parts, 1), Ty), 1);
}

/// With the afn flag, PTX's approximations in base 2 serve for other bases.
static Value *changeBase(IRBuilder<> &Builder, IntrinsicInst &Call,
                         Intrinsic::ID InBase2, double Factor) {
  if (!Call.hasApproxFunc() || Call.getType()->getScalarSizeInBits() > 32)
    return nullptr;
  Type *Single = Call.getType()->getWithNewType(Builder.getFloatTy());
  // The scaled argument may be infinite where the call's own is not.
  FastMathFlags Flags;
  Flags.setApproxFunc();
  Flags.setAllowContract(Call.hasAllowContract());
  Builder.setFastMathFlags(Flags);
  Value *X = Builder.CreateFPExt(Call.getArgOperand(0), Single);
  Value *Scale = ConstantFP::get(Single, Factor);
  Value *Result =
      InBase2 == Intrinsic::exp2
          ? Builder.CreateUnaryIntrinsic(InBase2, Builder.CreateFMul(X, Scale))
          : Builder.CreateFMul(Builder.CreateUnaryIntrinsic(InBase2, X), Scale);
  return Builder.CreateFPTrunc(Result, Call.getType());
}

static Value *expand(IRBuilder<> &Builder, IntrinsicInst &Call) {
  Type *Ty = Call.getType();
  auto Argument = [&](unsigned N) { return Call.getArgOperand(N); };
  auto RoundBy = [&](Intrinsic::ID Rounding) -> Value * {
    if (Ty->isIntegerTy(32) || Ty->isIntegerTy(64))
      return nullptr;
    // Out of range, the result is unspecified but not poison.
    return Builder.CreateFreeze(Builder.CreateFPToSI(
        Builder.CreateUnaryIntrinsic(Rounding, Argument(0)), Ty));
  };
  switch (Call.getIntrinsicID()) {
  case Intrinsic::lrint:
  case Intrinsic::llrint:
    return RoundBy(Intrinsic::rint);
  case Intrinsic::lround:
  case Intrinsic::llround:
    return RoundBy(Intrinsic::round);
  case Intrinsic::ldexp:
    return Argument(1)->getType()->isIntOrIntVectorTy(32)
               ? nullptr
               : scaleByWord(Builder, Argument(0), Argument(1));
  case Intrinsic::frexp:
    return Ty->getStructElementType(1)->isIntOrIntVectorTy(32)
               ? nullptr
               : splitIntoWord(Builder, Call);
  case Intrinsic::exp:
    return changeBase(Builder, Call, Intrinsic::exp2, numbers::log2e);
  case Intrinsic::exp10:
    return changeBase(Builder, Call, Intrinsic::exp2,
                      numbers::ln10 * numbers::log2e);
  case Intrinsic::log:
    return changeBase(Builder, Call, Intrinsic::log2, numbers::ln2);
  case Intrinsic::log10:
    return changeBase(Builder, Call, Intrinsic::log2,
                      numbers::ln2 * numbers::log10e);
  case Intrinsic::convert_from_fp16:
    return convert(Builder,
                   Builder.CreateBitCast(Argument(0), Builder.getHalfTy()), Ty);
  case Intrinsic::convert_to_fp16:
    return Builder.CreateBitCast(
        convert(Builder, Argument(0), Builder.getHalfTy()), Ty);
  case Intrinsic::fptrunc_round:
    return expandTruncation(Builder, Call);
  default:
    return nullptr;
  }
}

bool ptxfold::expandFloatIntrinsics(Function &F) {
  return replaceIntrinsics(F, expand);
}
