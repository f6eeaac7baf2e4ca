//===- InexactRemainders.cpp - Stock's formula for frem -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// PTXFold computes frem exactly, with a loop. Triton's `%` has always been what
// the stock back end makes of it, so on request that formula is used instead:
//
//   frem x, y   =>   isinf(y) ? x : fma(-trunc(x / y), y, x)
//
// It is wrong where the rounded quotient is not the true one.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

static cl::opt<bool>
    Enabled("ptxfold-inexact-frem",
            cl::desc("Compute frem as stock LLVM does: x - trunc(x / y) * y"));

static Value *expand(Instruction &Remainder) {
  IRBuilder<> Builder(&Remainder);
  Type *Ty = Remainder.getType();
  Type *Wide = Ty->getScalarType()->is16bitFPTy()
                   ? Ty->getWithNewType(Builder.getFloatTy())
                   : Ty;
  Value *X = Builder.CreateFPExt(Remainder.getOperand(0), Wide);
  Value *Y = Builder.CreateFPExt(Remainder.getOperand(1), Wide);
  Value *Quotient =
      Builder.CreateUnaryIntrinsic(Intrinsic::trunc, Builder.CreateFDiv(X, Y));
  Value *Result = Builder.CreateFMA(Builder.CreateFNeg(Quotient), Y, X);
  Value *IsInfinite =
      Builder.CreateFCmpOEQ(Builder.CreateUnaryIntrinsic(Intrinsic::fabs, Y),
                            ConstantFP::getInfinity(Wide));
  return Builder.CreateFPTrunc(Builder.CreateSelect(IsInfinite, X, Result), Ty);
}

bool ptxfold::expandInexactRemainders(Function &F) {
  if (!Enabled)
    return false;
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (I.getOpcode() == Instruction::FRem) {
      I.replaceAllUsesWith(expand(I));
      I.eraseFromParent();
      Changed = true;
    }
  return Changed;
}
