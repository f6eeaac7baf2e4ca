//===- VectorPredication.cpp - Lowers llvm.vp intrinsics ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A predicated operation has a mask and a length, and its other lanes are
// poison. Most can therefore work on every lane:
//
//   vp.add(%a, %b, %mask, %n)   =>   add %a, %b
//   vp.load(%p, %mask, %n)      =>   masked.load(%p, %mask & lane < %n)
//
// LLVM expands most of them, and this file the rest. The function must have
// passed checkTypes.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "Legalize/ReplaceIntrinsics.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/CodeGen/ExpandVectorPredication.h"

using namespace llvm;

static Value *laneNumbers(IRBuilder<> &Builder, VPIntrinsic &Call, Type *Ty) {
  return Builder.CreateStepVector(
      VectorType::get(Ty, Call.getStaticVectorLength()));
}

static Value *activeLanes(IRBuilder<> &Builder, VPIntrinsic &Call) {
  Value *Length = Builder.CreateVectorSplat(Call.getStaticVectorLength(),
                                            Call.getVectorLengthParam());
  return Builder.CreateLogicalAnd(
      Builder.CreateICmpULT(laneNumbers(Builder, Call, Builder.getInt32Ty()),
                            Length),
      Call.getMaskParam());
}

static Value *accessWithStride(IRBuilder<> &Builder, VPIntrinsic &Call) {
  const DataLayout &DL = Call.getDataLayout();
  Value *Base = Call.getMemoryPointerParam();
  Value *Data = Call.getType()->isVoidTy() ? Call.getArgOperand(0) : nullptr;
  Type *IndexTy = DL.getIndexType(Base->getType());
  Value *Stride = Builder.CreateVectorSplat(
      Call.getStaticVectorLength(),
      Builder.CreateSExtOrTrunc(Call.getArgOperand(Data ? 2 : 1), IndexTy));
  Value *Pointers = Builder.CreatePtrAdd(
      Base, Builder.CreateMul(laneNumbers(Builder, Call, IndexTy), Stride));
  Type *Ty = Data ? Data->getType() : Call.getType();
  Align Natural = DL.getABITypeAlign(Ty->getScalarType());
  Align Alignment =
      std::min(Natural, Call.getPointerAlignment().value_or(Natural));
  Value *Mask = activeLanes(Builder, Call);
  return Data ? Builder.CreateMaskedScatter(Data, Pointers, Alignment, Mask)
              : Builder.CreateMaskedGather(Ty, Pointers, Alignment, Mask);
}

/// The load may stop after the first lane, which is the only one known not to
/// fault.
static Value *loadFirstLane(IRBuilder<> &Builder, VPIntrinsic &Call) {
  Type *Ty = Call.getType()->getStructElementType(0);
  Value *Length = Builder.CreateBinaryIntrinsic(
      Intrinsic::umin, Call.getVectorLengthParam(), Builder.getInt32(1));
  Call.setVectorLengthParam(Length);
  Value *Loaded = Builder.CreateMaskedLoad(
      Ty, Call.getArgOperand(0),
      Call.getParamAlign(0).value_or(Call.getDataLayout().getABITypeAlign(Ty)),
      activeLanes(Builder, Call));
  return Builder.CreateInsertValue(
      Builder.CreateInsertValue(PoisonValue::get(Call.getType()), Loaded, 0),
      Length, 1);
}

/// Lane I is lane First + I * Step of \p A, or, past \p Length, of \p B.
static Value *gatherLanes(IRBuilder<> &Builder, Value *A, Value *B,
                          Value *Length, Value *First, int Step) {
  Value *Result = PoisonValue::get(A->getType());
  for (int I :
       seq<int>(cast<FixedVectorType>(A->getType())->getNumElements())) {
    Value *Index = Builder.CreateAdd(
        First, ConstantInt::getSigned(First->getType(), int64_t(I) * Step));
    Value *Lane = Builder.CreateExtractElement(A, Index);
    if (B) {
      Value *OfB =
          Builder.CreateExtractElement(B, Builder.CreateSub(Index, Length));
      Lane =
          Builder.CreateSelect(Builder.CreateICmpULT(Index, Length), Lane, OfB);
    }
    Result = Builder.CreateInsertElement(Result, Lane, I);
  }
  return Result;
}

static Value *countTrailingZeroLanes(IRBuilder<> &Builder, VPIntrinsic &Call) {
  Value *IsSet = Builder.CreateIsNotNull(Call.getArgOperand(0));
  Value *Count = Builder.CreateIntrinsic(
      Builder.getInt32Ty(), Intrinsic::experimental_cttz_elts,
      {Builder.CreateLogicalAnd(activeLanes(Builder, Call), IsSet),
       Builder.getFalse()});
  return Builder.CreateZExtOrTrunc(
      Builder.CreateBinaryIntrinsic(Intrinsic::umin, Count,
                                    Call.getVectorLengthParam()),
      Call.getType());
}

static Value *expandPredicated(IRBuilder<> &Builder, VPIntrinsic &Call) {
  auto Argument = [&](unsigned N) { return Call.getArgOperand(N); };
  switch (Call.getIntrinsicID()) {
  case Intrinsic::experimental_vp_strided_load:
  case Intrinsic::experimental_vp_strided_store:
    return accessWithStride(Builder, Call);
  case Intrinsic::vp_load_ff:
    return loadFirstLane(Builder, Call);
  case Intrinsic::vp_cttz_elts:
    return countTrailingZeroLanes(Builder, Call);
  case Intrinsic::experimental_vp_reverse:
    return gatherLanes(Builder, Argument(0), nullptr, nullptr,
                       Builder.CreateSub(Argument(2), Builder.getInt32(1)), -1);
  case Intrinsic::experimental_vp_splice:
    return gatherLanes(Builder, Argument(0), Argument(1), Argument(4),
                       cast<ConstantInt>(Argument(2))->isNegative()
                           ? Builder.CreateAdd(Argument(4), Argument(2))
                           : Argument(2),
                       1);
  case Intrinsic::vp_abs:
    return Builder.CreateBinaryIntrinsic(Intrinsic::abs, Argument(0),
                                         Builder.getFalse());
  case Intrinsic::vp_is_fpclass:
    return Builder.CreateIntrinsic(Call.getType(), Intrinsic::is_fpclass,
                                   {Argument(0), Argument(1)});
  default:
    break;
  }
  std::optional<Intrinsic::ID> Plain = Call.getFunctionalIntrinsicID();
  if (!Plain || !Call.doesNotAccessMemory() || isa<VPReductionIntrinsic>(Call))
    return nullptr;
  return Builder.CreateIntrinsic(
      Call.getType(), *Plain, SmallVector<Value *>(drop_end(Call.args(), 2)));
}

/// How many of the remaining elements the next iteration takes.
static Value *vectorLength(IRBuilder<> &Builder, IntrinsicInst &Call) {
  Value *Remaining = Call.getArgOperand(0);
  Type *Wide = Builder.getIntNTy(
      std::max(32U, Remaining->getType()->getIntegerBitWidth()));
  Remaining = Builder.CreateZExt(Remaining, Wide);
  return Builder.CreateTrunc(
      Builder.CreateBinaryIntrinsic(
          Intrinsic::umin, Remaining,
          Builder.CreateZExt(Call.getArgOperand(1), Wide)),
      Call.getType());
}

bool ptxfold::lowerVectorPredication(Function &F) {
  SmallVector<VPIntrinsic *> Rest;
  bool Changed = replaceIntrinsics(
      F, [&](IRBuilder<> &Builder, IntrinsicInst &Call) -> Value * {
        if (Call.getIntrinsicID() ==
                Intrinsic::experimental_get_vector_length &&
            cast<ConstantInt>(Call.getArgOperand(2))->isZero())
          return vectorLength(Builder, Call);
        auto *Predicated = dyn_cast<VPIntrinsic>(&Call);
        Value *Plain =
            Predicated ? expandPredicated(Builder, *Predicated) : nullptr;
        if (Predicated && !Plain)
          Rest.push_back(Predicated);
        return Plain;
      });
  for (VPIntrinsic *Call : Rest)
    expandVectorPredicationIntrinsic(*Call,
                                     TargetTransformInfo(F.getDataLayout()));
  return Changed || !Rest.empty();
}
