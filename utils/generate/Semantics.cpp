//===- Semantics.cpp - What LLVM IR computes ------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Integers and pointers are computed here, because LLVM's constant folder
// ignores flags and knows no addresses. Everything else goes to that folder.
//
//===----------------------------------------------------------------------===//

#include "Semantics.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

static bool anyElement(const Constant *C,
                       function_ref<bool(const Constant *)> Test) {
  if (Test(C))
    return true;
  if (C->getType()->isAggregateType() || C->getType()->isVectorTy())
    for (unsigned I = 0; const Constant *E = C->getAggregateElement(I); ++I)
      if (anyElement(E, Test))
        return true;
  return false;
}

bool Datum::hasUndefinedPart() const {
  return Undefined || (Composite && anyElement(Composite, IsaPred<UndefValue>));
}

bool Datum::hasNaN() const {
  return Composite &&
         anyElement(Composite, [](const Constant *C) { return C->isNaN(); });
}

void Datum::inheritPoison(const Datum &From) {
  Undefined |= From.Undefined;
  for (const BrokenFlag &Flag : From.Broken)
    if (!is_contained(Broken, Flag))
      Broken.push_back(Flag);
}

static unsigned widthOf(Type *Ty, const Memory &Mem) {
  return Mem.layout().getTypeSizeInBits(Ty);
}

Datum Datum::pointerTo(const Object &O, Type *Ty, const Memory &Mem) {
  return {APInt(widthOf(Ty, Mem), O.Begin), nullptr, &O};
}

Datum Datum::undefined(Type *Ty, const Memory &Mem) {
  Datum D;
  D.Undefined = true;
  if (Ty->isIntOrPtrTy())
    D.Bits = APInt::getZero(widthOf(Ty, Mem));
  else if (!Ty->isVoidTy())
    D.Composite = PoisonValue::get(Ty);
  return D;
}

Datum generate::evaluateConstant(const Constant &C, const Memory &Mem) {
  Type *Ty = C.getType();
  if (const auto *Int = dyn_cast<ConstantInt>(&C); Int && Ty->isIntegerTy())
    return Datum::integer(Int->getValue());
  if (isa<ConstantPointerNull>(C))
    return Datum::integer(APInt::getZero(widthOf(Ty, Mem)));
  if (const auto *GV = dyn_cast<GlobalValue>(&C))
    if (const Object *O = Mem.objectOf(*GV))
      return Datum::pointerTo(*O, Ty, Mem);
  if (isa<ConstantExpr>(C) && Ty->isIntOrPtrTy()) {
    SmallVector<Datum, 3> Operands;
    for (const Value *V : C.operands())
      Operands.push_back(evaluateConstant(*cast<Constant>(V), Mem));
    return evaluate(C, Operands, Mem);
  }
  // The folder would pick a value for undef, and the back end another.
  auto IsOpaque = [](const Constant *E) {
    return isa<ConstantExpr, GlobalValue>(E) ||
           (isa<UndefValue>(E) && !isa<PoisonValue>(E));
  };
  if (Ty->isIntOrPtrTy() || anyElement(&C, IsOpaque))
    return Datum::undefined(Ty, Mem);
  return {APInt(), const_cast<Constant *>(&C)};
}

static Constant *toConstant(const Datum &D, Type *Ty) {
  if (Ty->isIntegerTy() && !D.Undefined)
    return ConstantInt::get(Ty, D.Bits);
  return D.Composite ? D.Composite : PoisonValue::get(Ty);
}

static void breakIf(bool Violated, Datum &D, const User &U,
                    BrokenFlag::Kind Which) {
  if (!Violated)
    return;
  if (const auto *I = dyn_cast<Instruction>(&U))
    D.Broken.push_back({I, Which});
  else
    D.Undefined = true;
}

static Datum evaluateWrapping(const OverflowingBinaryOperator &Op,
                              const APInt &L, const APInt &R) {
  using Checked = APInt (APInt::*)(const APInt &, bool &) const;
  auto [Signed, Unsigned] = [&]() -> std::pair<Checked, Checked> {
    switch (Op.getOpcode()) {
    case Instruction::Add:
      return {&APInt::sadd_ov, &APInt::uadd_ov};
    case Instruction::Sub:
      return {&APInt::ssub_ov, &APInt::usub_ov};
    case Instruction::Mul:
      return {&APInt::smul_ov, &APInt::umul_ov};
    default:
      return {&APInt::sshl_ov, &APInt::ushl_ov};
    }
  }();
  bool Wraps;
  Datum D = Datum::integer((L.*Unsigned)(R, Wraps));
  breakIf(Wraps && Op.hasNoUnsignedWrap(), D, Op, BrokenFlag::UnsignedWrap);
  if (Op.hasNoSignedWrap()) {
    (void)(L.*Signed)(R, Wraps);
    breakIf(Wraps, D, Op, BrokenFlag::SignedWrap);
  }
  return D;
}

static Datum evaluateBinary(const Operator &Op, const APInt &L, const APInt &R,
                            const Memory &Mem) {
  unsigned Opcode = Op.getOpcode();
  bool SignedDivision =
      Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
  if ((Instruction::isShift(Opcode) && R.uge(L.getBitWidth())) ||
      (Instruction::isIntDivRem(Opcode) && R.isZero()) ||
      (SignedDivision && L.isMinSignedValue() && R.isAllOnes()))
    return Datum::undefined(Op.getType(), Mem);

  auto Flagged = [&](APInt Bits, bool FlagHolds) {
    Datum D = Datum::integer(std::move(Bits));
    breakIf(!FlagHolds && Op.hasPoisonGeneratingFlags(), D, Op,
            BrokenFlag::Other);
    return D;
  };
  switch (Opcode) {
  case Instruction::And:
    return Datum::integer(L & R);
  case Instruction::Or:
    return Flagged(L | R, !L.intersects(R));
  case Instruction::Xor:
    return Datum::integer(L ^ R);
  case Instruction::LShr:
    return Flagged(L.lshr(R), R.ule(L.countr_zero()));
  case Instruction::AShr:
    return Flagged(L.ashr(R), R.ule(L.countr_zero()));
  case Instruction::UDiv:
    return Flagged(L.udiv(R), L.urem(R).isZero());
  case Instruction::SDiv:
    return Flagged(L.sdiv(R), L.srem(R).isZero());
  case Instruction::URem:
    return Datum::integer(L.urem(R));
  case Instruction::SRem:
    return Datum::integer(L.srem(R));
  default:
    return evaluateWrapping(cast<OverflowingBinaryOperator>(Op), L, R);
  }
}

static Datum evaluateCast(const Operator &Op, const Datum &From,
                          const Memory &Mem) {
  unsigned Opcode = Op.getOpcode(), Width = widthOf(Op.getType(), Mem);
  Datum D = Datum::integer(Opcode == Instruction::SExt
                               ? From.Bits.sext(Width)
                               : From.Bits.zextOrTrunc(Width));
  D.Base = From.Base;
  if (const auto *Trunc = dyn_cast<TruncInst>(&Op)) {
    breakIf(Trunc->hasNoSignedWrap() && !From.Bits.isSignedIntN(Width), D, Op,
            BrokenFlag::SignedWrap);
    breakIf(Trunc->hasNoUnsignedWrap() && !From.Bits.isIntN(Width), D, Op,
            BrokenFlag::UnsignedWrap);
  } else if (const auto *ZExt = dyn_cast<ZExtInst>(&Op)) {
    breakIf(ZExt->hasNonNeg() && From.Bits.isNegative(), D, Op,
            BrokenFlag::Other);
  } else if (Opcode == Instruction::IntToPtr && !D.Base) {
    D.Base = Mem.objectAt(D.address());
  } else if (Opcode == Instruction::AddrSpaceCast) {
    // A window into the generic space is only sure to hold its own objects.
    unsigned To = Op.getType()->getPointerAddressSpace();
    D.Undefined =
        !D.Base || (To != GenericSpace && To != D.Base->Home) ||
        (D.Base->Home != GlobalSpace && !D.Base->contains(From.address()));
  }
  return D;
}

/// Each flag is taken to need the pointer inside its object throughout, since
/// elsewhere wrapping depends on where the object is.
static Datum evaluateGEP(const GEPOperator &GEP, ArrayRef<Datum> Operands,
                         const Memory &Mem) {
  Datum D = Datum::integer(Operands[0].Bits);
  D.Base = Operands[0].Base;
  unsigned Width = D.Bits.getBitWidth();
  auto Inside = [&] { return D.Base && D.Base->contains(D.address()); };
  bool InBounds = Inside(), Forwards = true;
  gep_type_iterator Level = gep_type_begin(GEP);
  for (const Datum &Index : Operands.drop_front()) {
    if (StructType *Struct = Level.getStructTypeOrNull()) {
      D.Bits += Mem.layout().getStructLayout(Struct)->getElementOffset(
          Index.Bits.getZExtValue());
    } else {
      bool Wraps;
      APInt Stride(Width, Level.getSequentialElementStride(Mem.layout()));
      APInt Offset = Index.Bits.sextOrTrunc(Width).smul_ov(Stride, Wraps);
      InBounds &= !Wraps && Index.Bits.isSignedIntN(Width);
      Forwards &= Index.Bits.isNonNegative();
      D.Bits += Offset;
    }
    InBounds &= Inside();
    ++Level;
  }
  breakIf(!InBounds && GEP.hasNoUnsignedSignedWrap(), D, GEP,
          BrokenFlag::InBounds);
  breakIf(!(InBounds && Forwards) && GEP.hasNoUnsignedWrap(), D, GEP,
          BrokenFlag::UnsignedWrap);
  return D;
}

/// Whether the result may show a NaN's bits, or is either of two zeros.
static bool isMachineDependent(const Instruction &I, ArrayRef<Datum> Operands,
                               const Datum &Result) {
  if (isa<BitCastInst>(I))
    return Operands[0].hasNaN() || Result.hasNaN();
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  auto HasNegativeZero = [](const Datum &D) {
    return anyElement(D.Composite, [](const Constant *C) {
      return C->getType()->isFloatingPointTy() && C->isNegativeZeroValue();
    });
  };
  switch (Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::copysign:
    return Operands[1].hasNaN();
  case Intrinsic::minnum:
  case Intrinsic::maxnum:
    return any_of(Operands, HasNegativeZero);
  default:
    return false;
  }
}

static Datum fold(const User &U, ArrayRef<Datum> Operands, const Memory &Mem) {
  const auto *I = dyn_cast<Instruction>(&U);
  if (!I || I->hasPoisonGeneratingFlags())
    return Datum::undefined(U.getType(), Mem);
  SmallVector<Constant *, 4> Constants;
  for (auto [Operand, D] : zip(I->operands(), Operands))
    Constants.push_back(toConstant(D, Operand->getType()));
  if (const auto *Call = dyn_cast<CallInst>(I))
    Constants.push_back(Call->getCalledFunction());
  // The folder miscasts between vectors whose lanes do not nest.
  if (isa<BitCastInst>(I) && !I->getType()->isPtrOrPtrVectorTy())
    Constants[0] = ConstantFoldCastOperand(
        Instruction::BitCast, Constants[0],
        IntegerType::get(I->getContext(), widthOf(I->getType(), Mem)),
        Mem.layout());
  Constant *Result = ConstantFoldInstOperands(I, Constants, Mem.layout());
  if (!Result)
    return Datum::undefined(U.getType(), Mem);
  Datum D = evaluateConstant(*Result, Mem);
  D.Undefined |= isMachineDependent(*I, Operands, D);
  return D;
}

static Datum evaluateIgnoringPoison(const User &U, ArrayRef<Datum> Operands,
                                    const Memory &Mem) {
  if (!U.getType()->isIntOrPtrTy() || Operands.empty() ||
      any_of(Operands, [](const Datum &D) { return D.Composite; }))
    return fold(U, Operands, Mem);
  const auto &Op = cast<Operator>(U);
  if (Instruction::isBinaryOp(Op.getOpcode())) {
    Datum D = evaluateBinary(Op, Operands[0].Bits, Operands[1].Bits, Mem);
    if (Op.getOpcode() == Instruction::Add)
      D.Base = Operands[0].Base ? Operands[0].Base : Operands[1].Base;
    return D;
  }
  if (Instruction::isCast(Op.getOpcode()))
    return evaluateCast(Op, Operands[0], Mem);
  if (const auto *GEP = dyn_cast<GEPOperator>(&U))
    return evaluateGEP(*GEP, Operands, Mem);
  if (const auto *Cmp = dyn_cast<ICmpInst>(&U)) {
    const APInt &L = Operands[0].Bits, &R = Operands[1].Bits;
    Datum D =
        Datum::integer(APInt(1, ICmpInst::compare(L, R, Cmp->getPredicate())));
    breakIf(Cmp->hasSameSign() && L.isNegative() != R.isNegative(), D, U,
            BrokenFlag::Other);
    return D;
  }
  // A frozen poison stays unknown, which is as good as poison here.
  return isa<FreezeInst>(U) ? Operands[0] : fold(U, Operands, Mem);
}

Datum generate::evaluate(const User &U, ArrayRef<Datum> Operands,
                         const Memory &Mem) {
  if (isa<SelectInst>(U) && !Operands[0].Composite) {
    Datum D = Operands[Operands[0].Bits.isOne() ? 1 : 2];
    D.inheritPoison(Operands[0]);
    return D;
  }
  Datum D = evaluateIgnoringPoison(U, Operands, Mem);
  for (const Datum &Operand : Operands)
    D.inheritPoison(Operand);
  return D;
}

static bool isPointerVector(Type *Ty) {
  return Ty->isVectorTy() && Ty->isPtrOrPtrVectorTy();
}

std::optional<APInt> generate::toBytes(const Datum &D, Type *Ty,
                                       const Memory &Mem) {
  if (D.hasUndefinedPart() || D.hasNaN() || isPointerVector(Ty))
    return std::nullopt;
  unsigned Width = Mem.layout().getTypeStoreSizeInBits(Ty);
  if (!D.Composite)
    return D.Bits.zext(Width);
  auto *Bits = dyn_cast_or_null<ConstantInt>(ConstantFoldCastOperand(
      Instruction::BitCast, D.Composite,
      IntegerType::get(Ty->getContext(), widthOf(Ty, Mem)), Mem.layout()));
  if (!Bits)
    return std::nullopt;
  return Bits->getValue().zext(Width);
}

Datum generate::fromBytes(const APInt &Bytes, Type *Ty, const Memory &Mem) {
  unsigned Width = widthOf(Ty, Mem);
  // Only a store of the same type, which pads with zeros here, may be read.
  if (!Bytes.isIntN(Width) || isPointerVector(Ty))
    return Datum::undefined(Ty, Mem);
  Datum D = Datum::integer(Bytes.zextOrTrunc(Width));
  if (Ty->isPointerTy())
    D.Base = Mem.objectAt(D.address());
  if (Ty->isIntOrPtrTy())
    return D;
  D = evaluateConstant(
      *ConstantFoldCastOperand(Instruction::BitCast,
                               ConstantInt::get(Ty->getContext(), D.Bits), Ty,
                               Mem.layout()),
      Mem);
  D.Undefined |= D.hasNaN();
  return D;
}

/// The type and offset of each direct member of an aggregate.
static SmallVector<std::pair<Type *, uint64_t>> membersOf(Type *Ty,
                                                          const Memory &Mem) {
  SmallVector<std::pair<Type *, uint64_t>> Members;
  if (auto *Struct = dyn_cast<StructType>(Ty)) {
    const StructLayout *Layout = Mem.layout().getStructLayout(Struct);
    for (auto [I, Member] : enumerate(Struct->elements()))
      Members.emplace_back(Member, Layout->getElementOffset(I));
    return Members;
  }
  Type *Element = Ty->getArrayElementType();
  for (uint64_t I = 0; I < Ty->getArrayNumElements(); ++I)
    Members.emplace_back(Element, I * Mem.layout().getTypeAllocSize(Element));
  return Members;
}

Datum generate::loadValue(Memory &Mem, uint64_t Address, Type *Ty) {
  if (!Ty->isAggregateType()) {
    std::optional<APInt> Bytes =
        Mem.read(Address, Mem.layout().getTypeStoreSize(Ty));
    return Bytes ? fromBytes(*Bytes, Ty, Mem) : Datum::undefined(Ty, Mem);
  }
  SmallVector<Constant *> Members;
  for (auto [Member, Offset] : membersOf(Ty, Mem)) {
    Datum D = loadValue(Mem, Address + Offset, Member);
    Members.push_back(D.Undefined ? PoisonValue::get(Member)
                                  : toConstant(D, Member));
  }
  auto *Struct = dyn_cast<StructType>(Ty);
  return {APInt(), Struct ? ConstantStruct::get(Struct, Members)
                          : ConstantArray::get(cast<ArrayType>(Ty), Members)};
}

bool generate::storeValue(Memory &Mem, uint64_t Address, const Datum &D,
                          Type *Ty) {
  if (D.isPoison())
    return false;
  if (!Ty->isAggregateType()) {
    std::optional<APInt> Bytes = toBytes(D, Ty, Mem);
    if (Bytes)
      Mem.write(Address, *Bytes);
    return Bytes.has_value();
  }
  Mem.forget(Address, Mem.layout().getTypeStoreSize(Ty));
  for (auto [I, Member] : enumerate(membersOf(Ty, Mem)))
    if (!storeValue(Mem, Address + Member.second,
                    evaluateConstant(*D.Composite->getAggregateElement(I), Mem),
                    Member.first))
      return false;
  return true;
}
