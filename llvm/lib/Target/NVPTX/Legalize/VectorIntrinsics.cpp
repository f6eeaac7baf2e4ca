//===- VectorIntrinsics.cpp - Operations across the lanes of a vector -----===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's legalizer expects a vector unit for these intrinsics, and cannot split
// them into scalars. Here they become operations on single lanes:
//
//   extract.last.active(<2 x i32> %v, %m, %else)
//     =>   select(%m[1], %v[1], select(%m[0], %v[0], %else))
//
// The function must have passed checkTypes.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "Legalize/ReplaceIntrinsics.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

static unsigned lanesOf(const Value *V) {
  return cast<FixedVectorType>(V->getType())->getNumElements();
}

namespace {
class Expander {
public:
  Expander(IRBuilder<> &Builder, IntrinsicInst &Call)
      : Builder(Builder), Call(Call) {}
  Value *expand();

private:
  Value *argument(unsigned N) { return Call.getArgOperand(N); }
  uint64_t immediate(unsigned N) {
    return cast<ConstantInt>(argument(N))->getZExtValue();
  }
  Value *lane(unsigned Argument, uint64_t Lane) {
    return Builder.CreateExtractElement(argument(Argument), Lane);
  }
  /// A vector of the result's type.
  Value *build(function_ref<Value *(unsigned)> Lane);

  Value *compress();
  Value *compressAsIntegers();
  Value *countTrailingZeroLanes();
  Value *extractLastActive();
  Value *match();
  Value *reducePartially(Instruction::BinaryOps Add);
  Value *dependenceMask(bool IsWriteAfterRead);
  Value *activeLaneMask();
  Value *deinterleave(unsigned Factor);

  IRBuilder<> &Builder;
  IntrinsicInst &Call;
};
} // namespace

Value *Expander::build(function_ref<Value *(unsigned)> Lane) {
  Value *Result = PoisonValue::get(Call.getType());
  for (unsigned I : seq(lanesOf(&Call)))
    Result = Builder.CreateInsertElement(Result, Lane(I), I);
  return Result;
}

/// LLVM makes an integer constant of a splat pass-through, whatever its type.
Value *Expander::compressAsIntegers() {
  Type *Integers = VectorType::getInteger(cast<VectorType>(Call.getType()));
  Value *Compressed = Builder.CreateIntrinsic(
      Integers, Intrinsic::experimental_vector_compress,
      {Builder.CreateBitCast(argument(0), Integers), argument(1),
       Builder.CreateBitCast(argument(2), Integers)});
  return Builder.CreateBitCast(Compressed, Call.getType());
}

Value *Expander::compress() {
  // LLVM goes through the stack, which takes linear time but needs lanes that
  // have addresses.
  uint64_t Bits =
      Call.getDataLayout().getTypeSizeInBits(Call.getType()->getScalarType());
  if (lanesOf(&Call) > 1 && Bits >= 8 && isPowerOf2_64(Bits))
    return Call.getType()->isFPOrFPVectorTy() ? compressAsIntegers() : nullptr;
  SmallVector<Value *> Positions = {Builder.getInt32(0)};
  for (unsigned I : seq(lanesOf(&Call) - 1))
    Positions.push_back(Builder.CreateAdd(
        Positions.back(),
        Builder.CreateZExt(lane(1, I), Builder.getInt32Ty())));
  return build([&](unsigned To) {
    Value *Result = lane(2, To);
    for (unsigned From : seq(To, lanesOf(&Call))) {
      Value *IsHere =
          Builder.CreateICmpEQ(Positions[From], Builder.getInt32(To));
      Value *Moves = Builder.CreateAnd(lane(1, From), IsHere);
      Result = Builder.CreateSelect(Moves, lane(0, From), Result);
    }
    return Result;
  });
}

Value *Expander::countTrailingZeroLanes() {
  Value *Count = Builder.getInt32(lanesOf(argument(0)));
  for (unsigned I : reverse(seq(lanesOf(argument(0)))))
    Count = Builder.CreateSelect(Builder.CreateIsNotNull(lane(0, I)),
                                 Builder.getInt32(I), Count);
  return Builder.CreateZExtOrTrunc(Count, Call.getType());
}

Value *Expander::extractLastActive() {
  Value *Result = argument(2);
  for (unsigned I : seq(lanesOf(argument(0)))) {
    Value *IsActive = lane(1, I);
    Result = Builder.CreateSelect(IsActive, lane(0, I), Result);
  }
  return Result;
}

Value *Expander::match() {
  Value *Found = Constant::getNullValue(Call.getType());
  for (unsigned I : seq(lanesOf(argument(1))))
    Found = Builder.CreateOr(
        Builder.CreateICmpEQ(
            argument(0), Builder.CreateVectorSplat(lanesOf(&Call), lane(1, I))),
        Found);
  return Builder.CreateLogicalAnd(argument(2), Found);
}

Value *Expander::reducePartially(Instruction::BinaryOps Add) {
  return build([&](unsigned To) {
    Value *Sum = lane(0, To);
    for (unsigned I = To; I < lanesOf(argument(1)); I += lanesOf(&Call))
      Sum = Builder.CreateBinOp(Add, Sum, lane(1, I));
    return Sum;
  });
}

/// The lanes before the first at which the two pointers' accesses overlap.
Value *Expander::dependenceMask(bool IsWriteAfterRead) {
  Type *Int64 = Builder.getInt64Ty();
  Value *First = Builder.CreatePtrToInt(argument(0), Int64);
  Value *Distance =
      Builder.CreateSub(Builder.CreatePtrToInt(argument(1), Int64), First);
  if (!IsWriteAfterRead)
    Distance = Builder.CreateBinaryIntrinsic(Intrinsic::abs, Distance,
                                             Builder.getFalse());
  Value *IsIndependent = Builder.CreateICmpSLE(Distance, Builder.getInt64(0));
  return build([&](unsigned I) {
    Value *IsBefore =
        Builder.CreateICmpSLT(Builder.getInt64(I * immediate(2)), Distance);
    return Builder.CreateZExt(Builder.CreateOr(IsIndependent, IsBefore),
                              Call.getType()->getScalarType());
  });
}

Value *Expander::activeLaneMask() {
  Value *Count = Builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, argument(1),
                                               argument(0));
  unsigned Width = std::max(32U, Count->getType()->getIntegerBitWidth());
  Count = Builder.CreateZExt(Count, Builder.getIntNTy(Width));
  return build([&](unsigned I) {
    return Builder.CreateICmpULT(Builder.getIntN(Width, I), Count);
  });
}

Value *Expander::deinterleave(unsigned Factor) {
  Value *Parts = PoisonValue::get(Call.getType());
  for (unsigned I : seq(Factor))
    Parts = Builder.CreateInsertValue(
        Parts,
        Builder.CreateShuffleVector(
            argument(0),
            createStrideMask(I, Factor, lanesOf(argument(0)) / Factor)),
        I);
  return Parts;
}

Value *Expander::expand() {
  if (unsigned Factor = getInterleaveIntrinsicFactor(Call.getIntrinsicID()))
    return build([&](unsigned I) { return lane(I % Factor, I / Factor); });
  if (unsigned Factor = getDeinterleaveIntrinsicFactor(Call.getIntrinsicID()))
    return deinterleave(Factor);
  switch (Call.getIntrinsicID()) {
  case Intrinsic::experimental_vector_compress:
    return compress();
  case Intrinsic::experimental_cttz_elts:
    return countTrailingZeroLanes();
  case Intrinsic::experimental_vector_extract_last_active:
    return extractLastActive();
  case Intrinsic::experimental_vector_match:
    return match();
  case Intrinsic::vector_partial_reduce_add:
    return reducePartially(Instruction::Add);
  case Intrinsic::vector_partial_reduce_fadd:
    return reducePartially(Instruction::FAdd);
  case Intrinsic::loop_dependence_raw_mask:
    return dependenceMask(/*IsWriteAfterRead=*/false);
  case Intrinsic::loop_dependence_war_mask:
    return dependenceMask(/*IsWriteAfterRead=*/true);
  case Intrinsic::get_active_lane_mask:
    return activeLaneMask();
  // For these two, LLVM would store to the stack at a misaligned offset.
  case Intrinsic::vector_extract:
    return build([&](unsigned I) { return lane(0, immediate(1) + I); });
  case Intrinsic::vector_insert:
    return build([&](unsigned I) {
      uint64_t Inner = I - immediate(2);
      return Inner < lanesOf(argument(1)) ? lane(1, Inner) : lane(0, I);
    });
  default:
    return nullptr;
  }
}

bool ptxfold::expandVectorIntrinsics(Function &F) {
  return replaceIntrinsics(F, [](IRBuilder<> &Builder, IntrinsicInst &Call) {
    return Expander(Builder, Call).expand();
  });
}
