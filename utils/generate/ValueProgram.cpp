//===- ValueProgram.cpp - Operations on values ----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The types and operands of a value program, and its operations in registers.
//
//===----------------------------------------------------------------------===//

#include "ValueProgram.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

//===----------------------------------------------------------------------===//
// Types and operands
//===----------------------------------------------------------------------===//

Type *ValueProgram::integerType() {
  return B.getIntNTy(
      R.chance(70) ? R.pick({8, 16, 32, 32, 64})
                   : R.pick({1, 1, 3, 7, 12, 17, 24, 31, 33, 48, 65, 128}));
}

Type *ValueProgram::floatType() {
  return R.pick({B.getHalfTy(), B.getBFloatTy(), B.getFloatTy(), B.getFloatTy(),
                 B.getDoubleTy()});
}

Type *ValueProgram::vectorOf(Type *Element) {
  if (!isPowerOf2_32(Element->getScalarSizeInBits()) ||
      Element->getScalarSizeInBits() > 64)
    Element = B.getInt8Ty();
  return FixedVectorType::get(Element, R.pick({2, 2, 2, 3, 4, 4, 8}));
}

Type *ValueProgram::maybeVector(Type *Element) {
  return R.chance(25) ? vectorOf(Element) : Element;
}

Type *ValueProgram::anyType() {
  return maybeVector(R.chance(65) ? integerType() : floatType());
}

Type *ValueProgram::aggregateType(unsigned Depth) {
  auto Member = [&] {
    return Depth && R.chance(25) ? aggregateType(Depth - 1) : anyType();
  };
  if (R.chance(25)) {
    Type *Element = Member();
    return ArrayType::get(Element, R.between(1, 3));
  }
  SmallVector<Type *> Members(R.between(1, 4));
  for (Type *&Ty : Members)
    Ty = Member();
  return StructType::get(B.getContext(), Members, /*isPacked=*/R.chance(15));
}

static APFloat floatFrom(const fltSemantics &Format, double Value) {
  APFloat F(Value);
  bool Inexact;
  F.convert(Format, APFloat::rmNearestTiesToEven, &Inexact);
  return F;
}

/// A quiet or signaling NaN of either sign.
APInt ValueProgram::randomNaN(Type *Scalar) {
  const fltSemantics &Format = Scalar->getFltSemantics();
  APInt Payload(64, R.between(1, 15));
  bool Negative = R.chance(50);
  return (R.chance(70) ? APFloat::getQNaN(Format, Negative, &Payload)
                       : APFloat::getSNaN(Format, Negative, &Payload))
      .bitcastToAPInt();
}

APInt ValueProgram::interestingBits(Type *Scalar) {
  unsigned Width = Scalar->getScalarSizeInBits();
  if (Scalar->isIntegerTy())
    return R.interestingBits(Width);
  if (R.chance(6))
    return randomNaN(Scalar);
  const fltSemantics &Format = Scalar->getFltSemantics();
  APFloat F = R.pick({floatFrom(Format, R.between(0, 40) / 4.0),
                      floatFrom(Format, R.between(0, 100000) / 997.0),
                      floatFrom(Format, double(uint64_t(1) << R.below(64))),
                      APFloat(Format, R.bits(Width))});
  if (F.isNaN() || R.chance(15))
    F = R.pick({APFloat::getZero(Format), APFloat::getInf(Format),
                APFloat::getLargest(Format), APFloat::getSmallest(Format),
                APFloat::getSmallestNormalized(Format)});
  return (R.chance(35) ? -F : F).bitcastToAPInt();
}

Constant *ValueProgram::constant(Type *Ty) {
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  if (!Vector)
    return ConstantExpr::getBitCast(B.getInt(interestingBits(Ty)), Ty);
  SmallVector<Constant *> Elements;
  while (Elements.size() < Vector->getNumElements())
    Elements.push_back(constant(Vector->getElementType()));
  return ConstantVector::get(Elements);
}

/// An aligned address in the thread's buffer that nothing has used.
Value *ValueProgram::slot(uint64_t Size, Align Alignment) {
  uint64_t Offset = alignTo(BytesUsed, Alignment) | Alignment.value();
  BytesUsed = Offset + Size;
  assert(BytesUsed <= BytesPerThread && "out of slots");
  return B.CreateConstInBoundsGEP1_32(B.getInt8Ty(), Buffer, Offset);
}

/// A value that the compiler cannot know: a parameter, or the arena's contents.
Value *ValueProgram::input(Type *Ty) {
  if (Ty->isIntOrIntVectorTy() && DL.typeSizeEqualsStoreSize(Ty) &&
      R.chance(35)) {
    Align Alignment(R.pick({1, 4, 16, 16}));
    Value *From = slot(DL.getTypeStoreSize(Ty), Alignment);
    Value *Load = B.CreateAlignedLoad(Ty, From, Alignment);
    B.bind(Load, [&](Lane &L) {
      return loadValue(B.Mem, B.valueIn(L, From).address(), Ty);
    });
    return Load;
  }
  return B.parameter(
      Ty, *toBytes(evaluateConstant(*constant(Ty), B.Mem), Ty, B.Mem));
}

Value *ValueProgram::operand(Type *Ty) {
  if (Ty->isAggregateType()) {
    Value *V = PoisonValue::get(Ty);
    for (unsigned I = 0; Type *Member = ExtractValueInst::getIndexedType(Ty, I);
         ++I)
      V = B.CreateInsertValue(V, withoutNaN(operand(Member)), I);
    return V;
  }
  if (R.chance(20))
    return constant(Ty);
  if (Ty->isFloatingPointTy() && R.chance(6))
    return B.CreateFSub(
        B.parameter(Ty,
                    APFloat::getInf(Ty->getFltSemantics()).bitcastToAPInt()),
        ConstantFP::getInfinity(Ty));
  return recent([&](Type *Other) { return Other == Ty; }, Ty);
}

/// Usually a recent value of a wanted type, so that operations form chains.
Value *ValueProgram::recent(function_ref<bool(Type *)> Wanted,
                            Type *Otherwise) {
  if (R.chance(75))
    for (Value *V : reverse(Pool))
      if (Wanted(V->getType()) && R.chance(60))
        return V;
  return Pool.emplace_back(input(Otherwise));
}

Value *ValueProgram::withoutNaN(Value *V) {
  if (B.allLanes(V, [](const Datum &D) { return !D.hasUnspecifiedNaN(); }))
    return V;
  return B.CreateSelect(B.CreateFCmpUNO(V, V),
                        ConstantFP::get(V->getType(), 77.0), V);
}

Value *ValueProgram::sameAs(Value *Copy, Value *Original) {
  B.bind(Copy, [&](Lane &L) { return B.valueIn(L, Original); });
  return Copy;
}

static bool isInteger(Type *Ty) { return Ty->isIntOrIntVectorTy(); }
static bool isFloat(Type *Ty) { return Ty->isFPOrFPVectorTy(); }
static bool isAnything(Type *) { return true; }

//===----------------------------------------------------------------------===//
// Operations
//===----------------------------------------------------------------------===//

Value *ValueProgram::integerOperation() {
  Value *L = recent(isInteger, maybeVector(integerType()));
  Type *Ty = L->getType();
  Value *Right = operand(Ty);
  unsigned Width = Ty->getScalarSizeInBits();
  auto Opcode = R.pick({Instruction::Add, Instruction::Sub, Instruction::Mul,
                        Instruction::And, Instruction::Or, Instruction::Xor,
                        Instruction::Shl, Instruction::LShr, Instruction::AShr,
                        Instruction::UDiv, Instruction::SDiv, Instruction::URem,
                        Instruction::SRem});
  if (Instruction::isShift(Opcode))
    Right = R.chance(50) || Width == 1
                ? ConstantInt::get(Ty, R.below(Width))
                : B.CreateAnd(Right, bit_floor(Width) - 1);
  if (Width <= 64 && R.chance(10)) {
    // The shapes of mul.wide and mul.hi.
    Type *Wide = Ty->getExtendedType();
    Value *Left = B.CreateIntCast(L, Wide, R.chance(50));
    Value *Product =
        B.CreateMul(Left, B.CreateIntCast(Right, Wide, R.chance(50)));
    return R.chance(50) ? Product
                        : B.CreateTrunc(B.CreateLShr(Product, Width), Ty);
  }
  Value *V = B.CreateBinOp(Opcode, L, Right);
  return Ty->isVectorTy() ? V : B.withFlags(V, B.randomOdds());
}

Value *ValueProgram::integerIntrinsic() {
  using namespace Intrinsic;
  Value *V = recent(isInteger, maybeVector(integerType()));
  Type *Ty = V->getType();
  switch (R.below(5)) {
  case 0:
    return B.CreateUnaryIntrinsic(Ty->getScalarSizeInBits() % 16 == 0
                                      ? R.pick({ctpop, bitreverse, bswap})
                                      : R.pick({ctpop, bitreverse}),
                                  V);
  case 1:
    return B.CreateBinaryIntrinsic(R.pick({Intrinsic::abs, ctlz, cttz}), V,
                                   B.getFalse());
  case 2: {
    ID Shift = R.pick({fshl, fshr});
    return B.CreateIntrinsic(Shift, Ty,
                             {V, R.chance(40) ? V : operand(Ty), operand(Ty)});
  }
  case 3: {
    ID Checked =
        R.pick({sadd_with_overflow, uadd_with_overflow, ssub_with_overflow,
                usub_with_overflow, smul_with_overflow, umul_with_overflow});
    Value *Pair = B.CreateBinaryIntrinsic(Checked, V, operand(Ty));
    keep(B.CreateExtractValue(Pair, 0));
    return B.CreateExtractValue(Pair, 1);
  }
  default:
    ID Binary = R.pick(
        {smin, smax, umin, umax, sadd_sat, uadd_sat, ssub_sat, usub_sat});
    return B.CreateBinaryIntrinsic(Binary, V, operand(Ty));
  }
}

Value *ValueProgram::floatOperation() {
  Value *V = recent(isFloat, maybeVector(floatType()));
  Type *Ty = V->getType();
  switch (R.below(6)) {
  case 0:
    return R.chance(15)
               ? B.CreateFNeg(V)
               : B.CreateUnaryIntrinsic(
                     R.pick({Intrinsic::fabs, Intrinsic::sqrt, Intrinsic::floor,
                             Intrinsic::ceil, Intrinsic::trunc, Intrinsic::rint,
                             Intrinsic::round, Intrinsic::roundeven}),
                     V);
  case 1: {
    Intrinsic::ID ID =
        R.pick({Intrinsic::minnum, Intrinsic::maxnum, Intrinsic::minimum,
                Intrinsic::maximum, Intrinsic::copysign});
    return B.CreateBinaryIntrinsic(ID, V, operand(Ty));
  }
  case 2:
    return B.CreateIntrinsic(Intrinsic::fma, Ty, {V, operand(Ty), operand(Ty)});
  default:
    auto Opcode = R.pick({Instruction::FAdd, Instruction::FSub,
                          Instruction::FMul, Instruction::FDiv});
    return B.CreateBinOp(Opcode, V, operand(Ty));
  }
}

/// An operation that must change nothing but the sign bit, even of a NaN.
Value *ValueProgram::signOperation() {
  Type *Ty = maybeVector(floatType());
  Value *V = operand(Ty);
  if (R.chance(60)) {
    Value *NaN =
        B.parameter(Ty->getScalarType(), randomNaN(Ty->getScalarType()));
    V = Ty->isVectorTy() ? B.CreateInsertElement(V, NaN, R.below(2)) : NaN;
  }
  switch (R.below(4)) {
  case 0:
    return B.CreateFNeg(V);
  case 1:
    return B.CreateUnaryIntrinsic(Intrinsic::fabs, V);
  case 2:
    return B.CreateCopySign(V, operand(Ty));
  default:
    // LLVM turns these into the operations above.
    APInt Sign = APInt::getSignMask(Ty->getScalarSizeInBits());
    Type *Integer = Ty->getWithNewType(B.getIntNTy(Sign.getBitWidth()));
    auto Opcode = R.pick({Instruction::Xor, Instruction::And, Instruction::Or});
    Value *Mask =
        ConstantInt::get(Integer, Opcode == Instruction::And ? ~Sign : Sign);
    return B.CreateBitCast(
        B.CreateBinOp(Opcode, B.CreateBitCast(V, Integer), Mask), Ty);
  }
}

Value *ValueProgram::conversion() {
  Value *V = recent(isAnything, anyType());
  Type *From = V->getType();
  if (R.chance(20)) {
    unsigned Bits = From->getPrimitiveSizeInBits();
    Type *Element = R.chance(65) ? integerType() : floatType();
    unsigned Count = Bits / Element->getScalarSizeInBits();
    Type *To = Count > 1 ? FixedVectorType::get(Element, Count) : Element;
    bool Fits = Count <= 16 && To->getPrimitiveSizeInBits() == Bits;
    return Fits ? B.CreateBitCast(V, To) : nullptr;
  }
  Type *To = From->getWithNewType(R.chance(65) ? integerType() : floatType());
  if (To->isVectorTy() && !isPowerOf2_32(To->getScalarSizeInBits()))
    return nullptr;
  bool Signed = R.chance(50);
  if (isInteger(From))
    return B.CreateCast(CastInst::getCastOpcode(V, Signed, To, Signed), V, To);
  if (isFloat(To))
    return From->getScalarSizeInBits() == To->getScalarSizeInBits()
               ? nullptr
               : B.CreateFPCast(V, To);
  if (R.chance(40))
    return B.CreateIntrinsic(
        Signed ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat, {To, From}, V);
  return Signed ? B.CreateFPToSI(V, To) : B.CreateFPToUI(V, To);
}

/// A comparison, of vectors or scalars.
Value *ValueProgram::condition() {
  Value *V = recent(isAnything, anyType());
  auto Test =
      CmpInst::Predicate(isInteger(V->getType())
                             ? R.between(CmpInst::FIRST_ICMP_PREDICATE,
                                         CmpInst::LAST_ICMP_PREDICATE)
                             : R.between(CmpInst::FCMP_OEQ, CmpInst::FCMP_UNE));
  return B.CreateCmp(Test, V, R.chance(10) ? V : operand(V->getType()));
}

Value *ValueProgram::choice() {
  Value *Test = condition();
  Type *Ty = anyType();
  if (Test->getType()->isVectorTy())
    Ty = Test->getType()->getWithNewType(
        vectorOf(Ty->getScalarType())->getScalarType());
  Value *IfTrue = operand(Ty), *IfFalse = operand(Ty);
  return Test->getType()->isVectorTy() || R.chance(60)
             ? B.CreateSelect(Test, IfTrue, IfFalse)
             : B.emitPhi(Test, IfTrue, IfFalse);
}

Value *ValueProgram::vectorOperation() {
  Value *V = recent([](Type *Ty) { return Ty->isVectorTy(); },
                    vectorOf(R.chance(65) ? integerType() : floatType()));
  auto *Ty = cast<FixedVectorType>(V->getType());
  unsigned Count = Ty->getNumElements();
  Value *Index = B.constantOrParameter(APInt(32, R.below(Count)));
  switch (R.below(isInteger(Ty) ? 4 : 3)) {
  case 0:
    return B.CreateExtractElement(V, Index);
  case 1:
    return B.CreateInsertElement(V, operand(Ty->getElementType()), Index);
  case 2: {
    SmallVector<int> Mask(R.pick({2, 4, int(Count)}));
    for (int &Choice : Mask)
      Choice = R.below(2 * Count);
    return B.CreateShuffleVector(V, operand(Ty), Mask);
  }
  default:
    using namespace Intrinsic;
    return B.CreateUnaryIntrinsic(
        R.pick({vector_reduce_add, vector_reduce_mul, vector_reduce_xor,
                vector_reduce_and, vector_reduce_smax, vector_reduce_umin}),
        V);
  }
}

/// LLVM expands these through a stack temporary. A small object beside it shows
/// whether that is aligned.
Value *ValueProgram::maskedOperation() {
  Type *Ty = vectorOf(R.chance(65) ? integerType() : floatType());
  Value *V = operand(Ty), *Mask = operand(Ty->getWithNewType(B.getInt1Ty()));
  keep(throughMemory(operand(B.getIntNTy(R.pick({8, 32})))));
  if (R.chance(70))
    return B.CreateIntrinsic(Intrinsic::experimental_vector_compress, Ty,
                             {V, Mask, operand(Ty)});
  return B.CreateIntrinsic(Intrinsic::experimental_vector_extract_last_active,
                           Ty, {V, Mask, operand(Ty->getScalarType())});
}

/// Goes through the stack, whose padding bits nobody compares.
Value *ValueProgram::throughMemory(Value *V) {
  Align Alignment(R.pick({1, 2, 4, 16, 16}));
  Value *Slot = B.stackSlot(V->getType(), Alignment);
  B.CreateAlignedStore(V, Slot, Alignment, /*isVolatile=*/true);
  return sameAs(B.CreateAlignedLoad(V->getType(), Slot, Alignment, true), V);
}

/// Calls a function that returns \p V from among other arguments.
Value *ValueProgram::throughCall(Value *V) {
  Type *Ty = V->getType();
  SmallVector<Value *> Arguments(R.below(3));
  for (Value *&Other : Arguments)
    Other = R.chance(8)
                ? Constant::getNullValue(StructType::get(B.getContext()))
                : operand(anyType());
  bool ByValue = Ty->isAggregateType() && R.chance(40);
  Value *Passed = V;
  AttrBuilder Attributes(B.getContext());
  if (ByValue) {
    Align Alignment = DL.getABITypeAlign(Ty);
    B.CreateStore(V, Passed = B.stackSlot(Ty, Alignment));
    Attributes.addByValAttr(Ty).addAlignmentAttr(Alignment);
  } else if (Ty->isIntegerTy() && R.chance(60)) {
    Attributes.addAttribute(R.pick({Attribute::SExt, Attribute::ZExt}));
  }
  unsigned Position = R.below(Arguments.size() + 1);
  Arguments.insert(Arguments.begin() + Position, Passed);

  auto Types = map_to_vector(Arguments, [](Value *A) { return A->getType(); });
  Function *F = Function::Create(
      FunctionType::get(Ty, Types, false),
      R.pick({GlobalValue::InternalLinkage, GlobalValue::ExternalLinkage}),
      "pick" + Twine(B.M.size()), B.M);
  F->addParamAttrs(Position, Attributes);
  if (!ByValue)
    F->addRetAttrs(Attributes);
  IRBuilder<> Body(BasicBlock::Create(B.getContext(), "", F));
  Value *Result = F->getArg(Position);
  Body.CreateRet(ByValue ? Body.CreateLoad(Ty, Result) : Result);

  Value *Callee = F;
  if (R.chance(20)) {
    Value *Slot = B.stackSlot(F->getType(), Align(8));
    B.CreateStore(F, Slot, /*isVolatile=*/true);
    Callee = B.CreateLoad(F->getType(), Slot, /*isVolatile=*/true);
  }
  CallInst *Call = B.CreateCall(F->getFunctionType(), Callee, Arguments);
  Call->setAttributes(F->getAttributes());
  F->addFnAttr(Attribute::NoInline);
  return sameAs(Call, V);
}

/// The cases are dense enough for a jump table.
void ValueProgram::emitSwitch() {
  unsigned Width = R.pick({8, 32, 64}), Cases = R.between(2, 7);
  APInt First = interestingBits(B.getIntNTy(Width));
  Value *Key = B.CreateZExtOrTrunc(B.threadIndex(), B.getIntNTy(Width));
  Key = B.CreateAdd(Key, B.parameter(First + R.below(Cases + 1) - 1));
  BasicBlock *After = B.newBlock("switched");
  SwitchInst *Switch = B.CreateSwitch(Key, After);
  B.SetInsertPoint(After);
  PHINode *Phi = B.CreatePHI(B.getInt32Ty(), Cases + 1);
  Phi->addIncoming(B.getInt32(0), Switch->getParent());
  for (unsigned Case = 0; Case < Cases; ++Case) {
    BasicBlock *Block = B.newBlock("case");
    Block->moveBefore(After);
    BranchInst::Create(After, Block);
    Switch->addCase(B.getInt(First + Case), Block);
    Phi->addIncoming(B.getInt(R.bits(32)), Block);
  }
  B.observe(Phi);
}

/// Stores \p V and offers it as an operand, if it is defined.
void ValueProgram::keep(Value *V) {
  if (!V ||
      !B.allLanes(V, [](const Datum &D) { return !D.hasUndefinedPart(); }))
    return;
  Type *Ty = B.settle(V)->getType();
  if (Ty->isAggregateType()) {
    for (unsigned I = 0; ExtractValueInst::getIndexedType(Ty, I); ++I)
      keep(B.CreateExtractValue(V, I));
    return;
  }
  Pool.push_back(V);
  V = withoutNaN(V);
  if (unsigned Bits = Ty->getScalarSizeInBits(); Bits % 8) {
    Ty = Ty->getWithNewBitWidth(std::max(8U, bit_ceil(Bits)));
    V = B.CreateIntCast(V, Ty, /*isSigned=*/R.chance(50));
  }
  Align Alignment(R.chance(90) ? 16 : R.pick({1, 2, 4}));
  B.CreateAlignedStore(V, slot(DL.getTypeStoreSize(Ty), Alignment), Alignment);
}

void ValueProgram::emit() {
  Buffer = B.CreateGEP(ArrayType::get(B.getInt8Ty(), BytesPerThread),
                       B.resultBuffer(), B.threadIndex());
  for (int Left = R.between(4, 10); Left && BytesUsed < BytesPerThread / 2;
       --Left) {
    unsigned Choice = R.below(100);
    if (Choice < 16) {
      keep(integerOperation());
    } else if (Choice < 26) {
      keep(integerIntrinsic());
    } else if (Choice < 38) {
      keep(floatOperation());
    } else if (Choice < 41) {
      keep(signOperation());
    } else if (Choice < 57) {
      keep(conversion());
    } else if (Choice < 66) {
      keep(R.chance(40) ? condition() : choice());
    } else if (Choice < 73) {
      keep(vectorOperation());
    } else if (Choice < 75) {
      keep(maskedOperation());
    } else if (Choice < 84) {
      Value *V = R.chance(30) ? operand(aggregateType(1))
                              : withoutNaN(recent(isAnything, anyType()));
      keep(R.chance(65) ? throughCall(V) : throughMemory(V));
    } else if (Choice < 89) {
      emitCopy();
    } else if (Choice < 94) {
      emitByValue();
      emitByValue();
    } else if (Choice < 98) {
      emitAtomic();
    } else if (Choice < 99) {
      emitAtomicLoadOfConstant();
    } else {
      emitSwitch();
    }
  }
  if (R.chance(2))
    emitLargeCopy();
}
