//===- ExpressionProgram.cpp - Dense integer expressions ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Negations, minimums and maximums are the most frequent operations, because
// ptxas fuses those most eagerly.
//
//===----------------------------------------------------------------------===//

#include "ExpressionProgram.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

Value *ExpressionBuilder::operand(Type *Ty, unsigned Depth) {
  if (R.chance(75))
    return expression(Ty, R.below(Depth));
  auto Lane = [&] {
    return B.getInt(R.interestingBits(Ty->getScalarSizeInBits()));
  };
  return Ty->isVectorTy() ? ConstantVector::get({Lane(), Lane()}) : Lane();
}

Value *ExpressionBuilder::resized(Type *Ty, unsigned Depth) {
  if (Ty->isVectorTy() && R.chance(50))
    return B.CreateBitCast(expression(B.getInt32Ty(), Depth), Ty);
  if (Ty->isVectorTy()) {
    Value *Lane = expression(B.getInt16Ty(), Depth);
    Value *Pair = operand(Ty, 1);
    return B.CreateInsertElement(Pair, Lane, R.below(2));
  }
  bool Unpacks = R.chance(15);
  Value *X = expression(
      Unpacks ? packedType() : B.getIntNTy(R.pick({8, 16, 32, 64})), Depth);
  if (Unpacks)
    X = R.chance(70) ? B.CreateExtractElement(X, R.below(2))
                     : B.CreateBitCast(X, B.getInt32Ty());
  return B.CreateIntCast(X, Ty, /*isSigned=*/R.chance(50));
}

/// An absolute value, or a use of one that differs for the least integer.
Value *ExpressionBuilder::magnitude(Value *X) {
  Type *Ty = X->getType();
  bool ExcludesLeast = R.chance(20);
  X = B.CreateBinaryIntrinsic(Intrinsic::abs,
                              ExcludesLeast ? B.CreateOr(X, 1) : X,
                              B.getInt1(ExcludesLeast));
  if (R.chance(10))
    return B.CreateSExt(B.CreateIsNeg(X), Ty);
  if (Ty->isVectorTy() || R.chance(90))
    return X;
  Value *Bits =
      B.CreateBitCast(B.CreateUIToFP(X, B.getFloatTy()), B.getInt32Ty());
  return B.CreateZExtOrTrunc(
      B.CreateLShr(Bits, 32 - std::min(Ty->getIntegerBitWidth(), 32U)), Ty);
}

Value *ExpressionBuilder::unary(Value *X) {
  using namespace Intrinsic;
  unsigned Choice = R.below(100);
  if (Choice < 35)
    return B.CreateNeg(X);
  if (Choice < 70)
    return magnitude(X);
  if (Choice < 82)
    return B.CreateNot(X);
  if (Choice < 90)
    return B.CreateBinaryIntrinsic(R.pick({ctlz, cttz}), X, B.getFalse());
  return B.CreateUnaryIntrinsic(X->getType()->isIntegerTy(8)
                                    ? R.pick({ctpop, bitreverse})
                                    : R.pick({ctpop, bitreverse, bswap}),
                                X);
}

Value *ExpressionBuilder::binary(Value *X, Value *Y) {
  using namespace Intrinsic;
  Type *Ty = X->getType();
  unsigned Choice = R.below(100), Width = Ty->getScalarSizeInBits();
  if (Choice < 38)
    return B.CreateBinaryIntrinsic(R.pick({smin, smax, smin, smax, umin, umax}),
                                   X, Y);
  if (Choice < 63)
    return B.CreateBinOp(
        R.pick({Instruction::Add, Instruction::Add, Instruction::Sub,
                Instruction::Mul, Instruction::And, Instruction::Or,
                Instruction::Xor}),
        X, Y);
  if (Choice < 74)
    return B.CreateBinaryIntrinsic(
        R.pick({sadd_sat, ssub_sat, uadd_sat, usub_sat}), X, Y);
  if (Choice < 85)
    return B.CreateBinOp(
        R.pick({Instruction::Shl, Instruction::LShr, Instruction::AShr}), X,
        B.CreateAnd(Y, Width - 1));
  if (Choice < 93) {
    X = B.CreateIntCast(X, Ty->getExtendedType(), R.chance(50));
    Y = B.CreateIntCast(Y, Ty->getExtendedType(), R.chance(50));
    return B.CreateTrunc(B.CreateLShr(B.CreateMul(X, Y), Width), Ty);
  }
  // A divisor of 0 or -1 is replaced.
  Value *Next = B.CreateAdd(Y, ConstantInt::get(Ty, 1));
  Y = B.CreateSelect(B.CreateICmpULT(Next, ConstantInt::get(Ty, 2)),
                     ConstantInt::get(Ty, 3), Y);
  return B.CreateBinOp(R.pick({Instruction::SDiv, Instruction::UDiv,
                               Instruction::SRem, Instruction::URem}),
                       X, Y);
}

Value *ExpressionBuilder::ternary(Value *X, Value *Y, unsigned Depth) {
  Type *Ty = X->getType();
  Value *Z = operand(Ty, Depth);
  if (R.chance(35))
    return B.CreateIntrinsic(R.pick({Intrinsic::fshl, Intrinsic::fshr}), Ty,
                             {X, Y, Z});
  auto Predicate = CmpInst::Predicate(
      R.between(CmpInst::FIRST_ICMP_PREDICATE, CmpInst::LAST_ICMP_PREDICATE));
  Value *Test = B.CreateICmp(Predicate, X, Y);
  // Choosing between the compared values is another way to write a minimum.
  return R.chance(30) ? B.CreateSelect(Test, X, Y)
                      : B.CreateSelect(Test, Z, operand(Ty, Depth));
}

Value *ExpressionBuilder::expression(Type *Ty, unsigned Depth) {
  if (Depth == 0)
    return R.chance(25) ? resized(Ty, 0) : input(Ty);
  unsigned Choice = R.below(100);
  if (Choice < 11)
    return resized(Ty, Depth - 1);
  Value *X = expression(Ty, Depth - 1);
  if (Choice < 43)
    return unary(X);
  Value *Y = operand(Ty, Depth);
  return Choice < 90 ? binary(X, Y) : ternary(X, Y, Depth);
}

Type *ExpressionBuilder::randomType() {
  return R.chance(8) ? packedType()
                     : B.getIntNTy(R.pick({8, 16, 16, 32, 32, 32, 32, 64}));
}

Value *ExpressionBuilder::forStoring(Value *V) {
  if (V->getType()->isVectorTy() && R.chance(50))
    V = B.CreateExtractElement(V, R.below(2));
  // An extension shows whether a narrow result has the right high bits.
  if (V->getType()->isIntegerTy() && R.chance(75))
    V = B.CreateIntCast(V, B.getInt64Ty(), /*isSigned=*/R.chance(60));
  return V;
}

/// The thread's entry in a new table that the compiler cannot take as constant.
static Value *loadFromTable(ProgramBuilder &B, Type *Ty) {
  unsigned Width = Ty->getScalarSizeInBits();
  SmallVector<Constant *> Entries(B.S.threads() * Ty->getPrimitiveSizeInBits() /
                                  Width);
  for (Constant *&Entry : Entries)
    Entry = B.getInt(B.R.chance(25) ? wrapped(Width, B.R.between(-40, 40))
                                    : B.R.interestingBits(Width));
  auto *Array = ArrayType::get(Ty->getScalarType(), Entries.size());
  auto *Table = new GlobalVariable(
      B.M, Array, /*isConstant=*/false, GlobalValue::ExternalLinkage,
      ConstantArray::get(Array, Entries), "inputs" + Twine(B.M.global_size()),
      nullptr, GlobalValue::NotThreadLocal, GlobalSpace);
  Table->setAlignment(Align(8));
  return B.CreateLoad(Ty, B.CreateGEP(Ty, Table, B.threadIndex()));
}

namespace {
class TableExpressions final : public ExpressionBuilder {
public:
  explicit TableExpressions(ProgramBuilder &Program)
      : ExpressionBuilder(Program, Program.R), Program(Program) {}

private:
  Value *input(Type *Ty) override {
    Value *&Known = Inputs[{Ty, R.below(3)}];
    if (!Known)
      Known = loadFromTable(Program, Ty);
    return Known;
  }

  ProgramBuilder &Program;
  DenseMap<std::pair<Type *, unsigned>, Value *> Inputs;
};
} // namespace

void generate::emitExpressionProgram(ProgramBuilder &B) {
  constexpr unsigned Count = 4;
  Value *Results = B.CreateGEP(ArrayType::get(B.getInt64Ty(), Count),
                               B.resultBuffer(), B.threadIndex());
  TableExpressions Expressions(B);
  // Expressions of one type share their inputs, which keeps the program small.
  Type *Ty = Expressions.randomType();
  for (unsigned Number = 0; Number < Count; ++Number) {
    Value *V =
        Expressions.forStoring(Expressions.expression(Ty, B.R.between(2, 4)));
    B.CreateStore(V, B.CreateConstGEP1_32(B.getInt64Ty(), Results, Number));
  }
}
