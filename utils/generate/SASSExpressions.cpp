//===- SASSExpressions.cpp - Expressions aimed at ptxas -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SASSExpressions.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace ptxfold::generate;

Constant *SASSExpressions::constant(Type *Ty) {
  if (Ty->isVectorTy())
    return ConstantVector::get(
        {constant(Ty->getScalarType()), constant(Ty->getScalarType())});
  unsigned Choice = R.below(100), Width = Ty->getIntegerBitWidth();
  if (Choice < 45)
    return B.getInt(wrapped(Width, R.pick({0, 0, 1, 1, -1, -1, 2, 3})));
  if (Choice < 55)
    return B.getInt(wrapped(Width, R.between(-40, 40)));
  if (Choice < 65)
    return B.getInt(R.chance(50)
                        ? APInt::getLowBitsSet(Width, R.below(Width))
                        : APInt::getHighBitsSet(Width, R.below(Width)));
  if (Choice < 80 && Width > 8)
    return B.getInt(APFloat(Width == 16   ? APFloat::IEEEhalf()
                            : Width == 32 ? APFloat::IEEEsingle()
                                          : APFloat::IEEEdouble(),
                            R.pick({"1", "1", "1", "-1", "-0", "inf"}))
                        .bitcastToAPInt());
  return B.getInt(R.interestingBits(Width));
}

Constant *SASSExpressions::sample(Value *V) {
  if (auto *Known = dyn_cast<Constant>(V))
    return Known;
  if (Constant *Known = Samples.lookup(V))
    return Known;
  auto *I = cast<Instruction>(V);
  Constant *Result = nullptr;
  if (!isa<PHINode, LoadInst, AllocaInst>(I))
    Result = ConstantFoldInstOperands(
        I, map_to_vector(I->operands(), [&](Value *Op) { return sample(Op); }),
        I->getDataLayout());
  if (!Result || isa<UndefValue, ConstantExpr>(Result))
    Result = V->getType()->isIntOrIntVectorTy()
                 ? constant(V->getType())
                 : Constant::getNullValue(V->getType());
  return Samples[V] = Result;
}

Value *SASSExpressions::hidden(Value *V) {
  using namespace Intrinsic;
  Type *Ty = V->getType();
  if (!Ty->isIntegerTy() || Ty->getIntegerBitWidth() < 16)
    return V;
  Value *Copy = B.CreateIntrinsic(Ty->isIntegerTy(16)   ? nvvm_move_i16
                                  : Ty->isIntegerTy(32) ? nvvm_move_i32
                                                        : nvvm_move_i64,
                                  {V});
  Constant *Same = sample(V);
  Samples[Copy] = Same;
  return Copy;
}

/// Inputs are loaded in the entry block, so that all code can share them.
Value *SASSExpressions::load(Type *Ty) {
  unsigned Number = R.below(3);
  Value *&Known = Loads[{Ty, Number}];
  if (!Known) {
    IRBuilderBase::InsertPointGuard Guard(B);
    B.SetInsertPoint(Row->getParent(), std::next(Row->getIterator()));
    Known = B.CreateLoad(Ty, B.CreateConstGEP1_32(B.getInt64Ty(), Row, Number));
  }
  return Known;
}

Value *SASSExpressions::throughStack(Value *V, Value *Count, unsigned Index) {
  Type *Ty = V->getType();
  Value *Array;
  {
    IRBuilderBase::InsertPointGuard Guard(B);
    B.SetInsertPointPastAllocas(Row->getFunction());
    Array = B.CreateAlloca(ArrayType::get(Ty, 2));
    for (unsigned Element : {0, 1})
      B.CreateStore(constant(Ty), B.CreateConstGEP1_32(Ty, Array, Element));
  }
  B.CreateStore(V, B.CreateGEP(Ty, Array, B.CreateAnd(Count, 1)));
  return B.CreateLoad(Ty, B.CreateConstGEP1_32(Ty, Array, Index));
}

Value *SASSExpressions::input(Type *Ty) {
  if (R.chance(8))
    return Ty->isVectorTy()
               ? B.CreateBitCast(hidden(constant(B.getInt32Ty())), Ty)
               : B.CreateTrunc(hidden(constant(B.getIntNTy(
                                   std::max(16U, Ty->getIntegerBitWidth())))),
                               Ty);
  if (Scope.empty() || R.chance(35))
    return load(Ty);
  Value *V = Scope.rbegin()[R.below(1 + R.below(Scope.size()))];
  if (V->getType() == Ty)
    return V;
  if (Ty->isVectorTy() || V->getType()->isVectorTy())
    return load(Ty);
  return B.CreateIntCast(V, Ty, /*isSigned=*/R.chance(50));
}

Value *SASSExpressions::condition(Type *Ty, unsigned Depth) {
  Ty = Ty->getScalarType();
  if (R.chance(12)) {
    Value *First = condition(Ty, Depth), *Second = condition(Ty, 0);
    return B.CreateBinOp(
        R.pick({Instruction::And, Instruction::Or, Instruction::Xor}), First,
        Second);
  }
  if (R.chance(5)) {
    Value *X = toFloat(expression(Ty, Depth)), *Y = toFloat(input(Ty));
    return B.CreateFCmp(
        CmpInst::Predicate(R.between(CmpInst::FCMP_OEQ, CmpInst::FCMP_UNE)), X,
        Y);
  }
  auto Predicate =
      R.chance(30)
          ? R.pick({CmpInst::ICMP_EQ, CmpInst::ICMP_NE})
          : CmpInst::Predicate(R.between(CmpInst::FIRST_ICMP_PREDICATE,
                                         CmpInst::LAST_ICMP_PREDICATE));
  Value *X = expression(Ty, Depth);
  if (R.chance(20))
    X = hidden(X);
  unsigned Choice = R.below(100);
  // ptxas takes some comparisons with an operand from the operation itself.
  if (auto *Operation = dyn_cast<User>(X); Choice < 20 && Operation &&
                                           !isa<PHINode>(X) &&
                                           Operation->getNumOperands() >= 2)
    if (Value *Y = Operation->getOperand(R.below(2)); Y->getType() == Ty)
      return B.CreateICmp(Predicate, X, Y);
  return B.CreateICmp(Predicate, X,
                      Choice < 60   ? sample(X)
                      : Choice < 80 ? constant(Ty)
                                    : expression(Ty, 0));
}

Value *SASSExpressions::withKnownBits(Value *X) {
  Type *Ty = X->getType();
  unsigned Width = Ty->getIntegerBitWidth();
  if (R.chance(60)) {
    Value *Operand = R.chance(25) ? input(Ty) : constant(Ty);
    X = B.CreateBinOp(
        R.pick({Instruction::And, Instruction::And, Instruction::Or,
                Instruction::Or, Instruction::Xor, Instruction::Add,
                Instruction::Mul}),
        X, Operand);
    if (R.chance(50))
      return X;
    X = R.chance(30) ? hidden(X) : X;
  }
  uint64_t Amount =
      R.chance(70) ? R.below(Width) : R.pick({1U, Width / 2, Width - 1});
  return B.CreateBinOp(R.pick({Instruction::Shl, Instruction::LShr,
                               Instruction::AShr, Instruction::AShr}),
                       X, ConstantInt::get(Ty, Amount));
}

Value *SASSExpressions::chosen(Type *Ty, unsigned Depth) {
  Value *Test = condition(R.chance(80) ? Ty : randomType(), Depth - 1);
  if (R.chance(30))
    return B.CreateIntCast(Test, Ty, /*isSigned=*/R.chance(50));
  auto Arm = [&] { return R.chance(50) ? constant(Ty) : expression(Ty, 0); };
  Value *IfTrue = Arm(), *IfFalse = Arm();
  return B.CreateSelect(Test, IfTrue, IfFalse);
}

/// A sum in which terms repeat or cancel.
Value *SASSExpressions::sum(Value *X, unsigned Depth) {
  if (R.chance(15))
    X = highProduct(X, input(X->getType()));
  Value *Total = operand(X->getType(), Depth), *First = Total;
  for (unsigned Terms = R.between(1, 4); Terms; --Terms) {
    Value *Term = R.chance(70) ? X : R.chance(40) ? First : input(X->getType());
    if (R.chance(25))
      std::swap(Total, Term);
    Total = R.chance(70) ? B.CreateAdd(Total, Term) : B.CreateSub(Total, Term);
  }
  return Total;
}

/// A chain of one minimum or maximum, which ptxas may fuse.
Value *SASSExpressions::extreme(Value *X, unsigned Depth) {
  using namespace Intrinsic;
  ID Operation = R.pick({smin, smax, smin, smax, umin, umax});
  Type *Ty = X->getType();
  if (R.chance(40))
    X = B.CreateSub(input(Ty), X);
  for (unsigned Links = R.between(1, 2); Links; --Links) {
    X = B.CreateBinaryIntrinsic(
        Operation, X, R.chance(30) ? constant(Ty) : operand(Ty, Depth));
    if (Links > 1 && R.chance(30)) {
      Value *Step = input(Ty);
      X = B.CreateBinOp(R.pick({Instruction::Add, Instruction::Xor,
                                Instruction::Or, Instruction::Mul}),
                        X, Step);
    }
  }
  return X;
}

Value *SASSExpressions::highProduct(Value *X, Value *Y) {
  Type *Ty = X->getType();
  bool IsSigned = R.chance(50);
  if (Ty->isIntegerTy(32) && R.chance(25))
    return B.CreateIntrinsic(
        IsSigned ? Intrinsic::nvvm_mulhi_i : Intrinsic::nvvm_mulhi_ui, {X, Y});
  X = B.CreateIntCast(X, Ty->getExtendedType(), IsSigned);
  Y = B.CreateIntCast(Y, Ty->getExtendedType(), IsSigned);
  return B.CreateTrunc(
      B.CreateLShr(B.CreateMul(X, Y), Ty->getIntegerBitWidth()), Ty);
}

Value *SASSExpressions::permuted(Value *X, Value *Y) {
  Type *Ty = X->getType(), *Word = B.getInt32Ty();
  X = B.CreateSExtOrTrunc(X, Word);
  Y = B.CreateZExtOrTrunc(Y, Word);
  // The high bit of each digit asks for the byte's sign.
  Value *Selector =
      R.chance(15) ? input(Word)
                   : B.getInt32(R.below(0x10000) & R.pick({0x7777, 0xffff}));
  Value *Bytes = B.CreateIntrinsic(Intrinsic::nvvm_prmt, {X, Y, Selector});
  if (R.chance(40))
    Bytes = B.CreateAnd(Bytes, R.pick({0xff, 0xff00, 0xffff, 0xff0000, 0x7f}));
  return B.CreateZExtOrTrunc(Bytes, Ty);
}

/// An instruction that only an intrinsic gives.
Value *SASSExpressions::intrinsic(Value *X, Value *Y) {
  using namespace Intrinsic;
  Type *Ty = X->getType(), *Word = B.getInt32Ty();
  SmallVector<Value *> Operands = {B.CreateSExtOrTrunc(X, Word),
                                   B.CreateZExtOrTrunc(Y, Word)};
  ID Operation = R.pick({nvvm_mul24_i, nvvm_mul24_ui, nvvm_sad_i, nvvm_sad_ui,
                         nvvm_fshl_clamp, nvvm_fshr_clamp});
  if (Operation != nvvm_mul24_i && Operation != nvvm_mul24_ui)
    Operands.push_back(input(Word));
  return B.CreateZExtOrTrunc(B.CreateIntrinsic(Word, Operation, Operands), Ty);
}

/// A result and its carry, which ptxas keeps in a predicate.
Value *SASSExpressions::overflow(Value *X, Value *Y) {
  using namespace Intrinsic;
  Value *Both = B.CreateBinaryIntrinsic(
      R.pick({uadd_with_overflow, usub_with_overflow, sadd_with_overflow,
              ssub_with_overflow, umul_with_overflow, smul_with_overflow}),
      X, Y);
  Value *Result = B.CreateExtractValue(Both, 0);
  Value *Carry = B.CreateExtractValue(Both, 1);
  return B.CreateAdd(Result,
                     B.CreateIntCast(Carry, X->getType(), R.chance(30)));
}

/// A float that is not a NaN, whose bits would be unspecified.
Value *SASSExpressions::toFloat(Value *X) {
  Type *Ty = B.getFloatTy();
  Value *Float = R.chance(50) ? B.CreateUIToFP(X, Ty) : B.CreateSIToFP(X, Ty);
  if (R.chance(20))
    Float = R.chance(50) ? B.CreateFNeg(Float)
                         : B.CreateUnaryIntrinsic(Intrinsic::fabs, Float);
  if (R.chance(80))
    return Float;
  Constant *Operand = ConstantFP::get(Ty, R.pick({0.0, 1.0, -1.0, 0.5}));
  return B.CreateBinOp(R.pick({Instruction::FAdd, Instruction::FMul}), Float,
                       Operand);
}

/// The leading bits of \p X as a float, or that float as an integer.
Value *SASSExpressions::converted(Value *X) {
  Type *Ty = X->getType();
  Value *Float = toFloat(R.chance(20) ? condition(Ty, 0) : X);
  if (R.chance(25))
    return B.CreateIntrinsic(
        Ty, R.pick({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat}), {Float});
  Value *Bits = B.CreateBitCast(Float, B.getInt32Ty());
  if (unsigned Width = Ty->getIntegerBitWidth(); Width < 32)
    Bits = B.CreateLShr(Bits, 32 - Width);
  return B.CreateZExtOrTrunc(Bits, Ty);
}

Value *SASSExpressions::expression(Type *Ty, unsigned Depth) {
  if (Depth == 0 && R.chance(70))
    return input(Ty);
  if (Depth == 0 || Ty->isVectorTy() || R.chance(45))
    return ExpressionBuilder::expression(Ty, Depth);
  unsigned Choice = R.below(100);
  if (Choice < 18)
    return chosen(Ty, Depth);
  Value *X = expression(Ty, Depth - 1);
  if (R.chance(25))
    X = hidden(X);
  if (Choice < 46)
    return withKnownBits(X);
  if (Choice < 60)
    return sum(X, Depth);
  if (Choice < 76)
    return extreme(X, Depth);
  if (Choice < 83)
    return converted(X);
  Value *Y = operand(Ty, Depth);
  return Choice < 89   ? highProduct(X, Y)
         : Choice < 93 ? permuted(X, Y)
         : Choice < 97 ? intrinsic(X, Y)
                       : overflow(X, Y);
}
