//===- WideIntrinsics.cpp - Intrinsics beyond 64 bits ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Beyond 64 bits, LLVM lowers a saturating conversion, or a funnel shift at an
// odd width, to a runtime library call. It does expand plain conversions and
// remainders in the IR, so this pass rewrites the intrinsics in terms of those.
//
// test/Generated/regressions.test runs an example of this LLVM 22 bug.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::ptxfold;

static Value *saturate(IRBuilder<> &Builder, Value *X, Type *Ty, bool Signed) {
  unsigned Width = Ty->getScalarSizeInBits();
  // This is infinity if the format cannot hold the power of two.
  APFloat Limit =
      scalbn(APFloat::getOne(X->getType()->getScalarType()->getFltSemantics()),
             Width - Signed, APFloat::rmNearestTiesToEven);
  Value *Result =
      Signed ? Builder.CreateFPToSI(X, Ty) : Builder.CreateFPToUI(X, Ty);
  auto Clamp = [&](CmpInst::Predicate Test, const APFloat &Bound,
                   const APInt &To) {
    Value *Beyond =
        Builder.CreateFCmp(Test, X, ConstantFP::get(X->getType(), Bound));
    Result = Builder.CreateSelect(Beyond, ConstantInt::get(Ty, To), Result);
  };
  Clamp(CmpInst::FCMP_OGE, Limit,
        Signed ? APInt::getSignedMaxValue(Width) : APInt::getMaxValue(Width));
  if (Signed)
    Clamp(CmpInst::FCMP_OLE, -Limit, APInt::getSignedMinValue(Width));
  Clamp(Signed ? CmpInst::FCMP_UNO : CmpInst::FCMP_ULE,
        APFloat::getZero(Limit.getSemantics()), APInt::getZero(Width));
  return Result;
}

static Value *funnelShift(IRBuilder<> &Builder, IntrinsicInst &Call,
                          bool Left) {
  Type *Ty = Call.getType();
  unsigned Width = Ty->getScalarSizeInBits();
  Value *High = Call.getArgOperand(0), *Low = Call.getArgOperand(1);
  Value *Amount = Builder.CreateURem(
      Builder.CreateFreeze(Call.getArgOperand(2)), ConstantInt::get(Ty, Width));
  // The other operand is shifted in two steps, because a single shift could be
  // by the whole width.
  Value *Rest = Builder.CreateSub(ConstantInt::get(Ty, Width - 1), Amount);
  High = Left ? Builder.CreateShl(High, Amount)
              : Builder.CreateShl(Builder.CreateShl(High, 1), Rest);
  Low = Left ? Builder.CreateLShr(Builder.CreateLShr(Low, 1), Rest)
             : Builder.CreateLShr(Low, Amount);
  return Builder.CreateOr(High, Low);
}

void ptxfold::expandWideIntrinsics(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    unsigned Width = I.getType()->getScalarSizeInBits();
    // A division by a power of two becomes shifts only if it is not exact.
    if (Width > 64 && I.getOpcode() == Instruction::SDiv)
      I.setIsExact(false);
    if (!Call || Width <= 64)
      continue;
    IRBuilder<> Builder(&I);
    Intrinsic::ID ID = Call->getIntrinsicID();
    if (ID == Intrinsic::fptosi_sat || ID == Intrinsic::fptoui_sat)
      I.replaceAllUsesWith(saturate(Builder, Call->getArgOperand(0),
                                    I.getType(), ID == Intrinsic::fptosi_sat));
    else if ((ID == Intrinsic::fshl || ID == Intrinsic::fshr) &&
             !isPowerOf2_32(Width) && !isa<Constant>(Call->getArgOperand(2)))
      I.replaceAllUsesWith(funnelShift(Builder, *Call, ID == Intrinsic::fshl));
    else
      continue;
    I.eraseFromParent();
  }
}
