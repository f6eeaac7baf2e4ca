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
#include "llvm/IR/IntrinsicsNVPTX.h"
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

/// One payload stands for every NaN whose bits are unspecified. A NaN that has
/// this payload by chance is taken to be unspecified too, which is safe.
static APFloat unspecifiedNaN(const fltSemantics &Format) {
  return APFloat::getNaN(Format, /*Negative=*/false, /*payload=*/0x2A);
}

static bool anyFloat(const Datum &D, function_ref<bool(const APFloat &)> Test) {
  return D.Composite && anyElement(D.Composite, [&](const Constant *C) {
           const auto *Float = dyn_cast<ConstantFP>(C);
           return Float && Test(Float->getValue());
         });
}

bool Datum::hasUnspecifiedNaN() const {
  return anyFloat(*this, [](const APFloat &F) {
    return F.isNaN() && abs(F).bitwiseIsEqual(unspecifiedNaN(F.getSemantics()));
  });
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
  if (!Op.hasNoUnsignedWrap() && !Op.hasNoSignedWrap())
    return Datum::integer(Op.getOpcode() == Instruction::Add   ? L + R
                          : Op.getOpcode() == Instruction::Sub ? L - R
                          : Op.getOpcode() == Instruction::Mul ? L * R
                                                               : L << R);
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
    Space To = homeOf(Op.getType()->getPointerAddressSpace());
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
      int64_t Stride = Level.getSequentialElementStride(Mem.layout()), Offset;
      bool Wraps = MulOverflow(Index.Bits.sextOrTrunc(Width).getSExtValue(),
                               Stride, Offset);
      InBounds &=
          !Wraps && isIntN(Width, Offset) && Index.Bits.isSignedIntN(Width);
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

static Intrinsic::ID intrinsicOf(const User &U) {
  const auto *Call = dyn_cast<IntrinsicInst>(&U);
  return Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

/// Whether \p I passes on a NaN's payload unchanged.
static bool keepsPayloads(const Instruction &I) {
  return isa<UnaryOperator, BitCastInst, SelectInst, FreezeInst,
             ExtractElementInst, InsertElementInst, ShuffleVectorInst,
             ExtractValueInst, InsertValueInst>(I) ||
         is_contained({Intrinsic::fabs, Intrinsic::copysign,
                       Intrinsic::experimental_vector_compress,
                       Intrinsic::experimental_vector_extract_last_active},
                      intrinsicOf(I));
}

static Constant *forgetPayloads(Constant *C) {
  Type *Ty = C->getType();
  if (!Ty->isFPOrFPVectorTy())
    return C;
  if (!Ty->isVectorTy())
    return C->isNaN()
               ? ConstantFP::get(Ty, unspecifiedNaN(Ty->getFltSemantics()))
               : C;
  SmallVector<Constant *> Elements;
  while (Constant *Element = C->getAggregateElement(Elements.size()))
    Elements.push_back(forgetPayloads(Element));
  return ConstantVector::get(Elements);
}

/// Whether the IR allows more than one result for these operands.
static bool isMachineDependent(const Instruction &I, ArrayRef<Datum> Operands) {
  // The folder takes a poison lane for zero here, and may ignore a bad index.
  if (isa<BitCastInst>(I))
    return Operands[0].hasUnspecifiedNaN() ||
           (!I.getType()->isVectorTy() && Operands[0].hasUndefinedPart());
  if (isa<InsertElementInst, ExtractElementInst>(I))
    return Operands.back().Bits.uge(
        cast<FixedVectorType>(I.getOperand(0)->getType())->getNumElements());
  switch (intrinsicOf(I)) {
  case Intrinsic::copysign:
    return Operands[1].hasUnspecifiedNaN();
  case Intrinsic::minnum:
  case Intrinsic::maxnum:
    return any_of(Operands, [](const Datum &D) {
      return anyFloat(
          D, [](const APFloat &F) { return F.isNegZero() || F.isSignaling(); });
    });
  default:
    return false;
  }
}

/// The elements of \p Vector that \p Mask selects; nothing if that is poison.
static std::optional<SmallVector<Constant *>> activeElements(Constant *Vector,
                                                             Constant *Mask) {
  if (Mask->containsUndefOrPoisonElement())
    return std::nullopt;
  SmallVector<Constant *> Active;
  for (unsigned I = 0; Constant *Bit = Mask->getAggregateElement(I); ++I)
    if (Bit->isOneValue())
      Active.push_back(Vector->getAggregateElement(I));
  return Active;
}

/// LLVM's constant folder, with the cases that it lacks or gets wrong.
static Constant *foldConstants(const Instruction &I,
                               SmallVectorImpl<Constant *> &Operands,
                               const Memory &Mem) {
  Intrinsic::ID ID = intrinsicOf(I);
  if (ID == Intrinsic::experimental_vector_compress ||
      ID == Intrinsic::experimental_vector_extract_last_active) {
    auto Active = activeElements(Operands[0], Operands[1]);
    if (!Active)
      return nullptr;
    if (ID == Intrinsic::experimental_vector_extract_last_active)
      return Active->empty() ? Operands[2] : Active->back();
    while (Constant *Rest = Operands[2]->getAggregateElement(Active->size()))
      Active->push_back(Rest);
    return ConstantVector::get(*Active);
  }
  if (const auto *Call = dyn_cast<CallInst>(&I))
    Operands.push_back(Call->getCalledFunction());
  // The folder miscasts between vectors whose lanes do not nest.
  if (isa<BitCastInst>(I) && !I.getType()->isPtrOrPtrVectorTy())
    Operands[0] = ConstantFoldCastOperand(
        Instruction::BitCast, Operands[0],
        IntegerType::get(I.getContext(), widthOf(I.getType(), Mem)),
        Mem.layout());
  return ConstantFoldInstOperands(&I, Operands, Mem.layout());
}

static Datum fold(const User &U, ArrayRef<Datum> Operands, const Memory &Mem) {
  const auto *I = dyn_cast<Instruction>(&U);
  if (!I || I->hasPoisonGeneratingFlags())
    return Datum::undefined(U.getType(), Mem);
  SmallVector<Constant *, 4> Constants;
  for (auto [Operand, D] : zip(I->operands(), Operands))
    Constants.push_back(toConstant(D, Operand->getType()));
  Constant *Result = foldConstants(*I, Constants, Mem);
  if (!Result)
    return Datum::undefined(U.getType(), Mem);
  Datum D = evaluateConstant(
      *(keepsPayloads(*I) ? Result : forgetPayloads(Result)), Mem);
  D.Undefined |= isMachineDependent(*I, Operands);
  return D;
}

static Datum evaluateComparison(const ICmpInst &Cmp, const Datum &Left,
                                const Datum &Right) {
  APInt L = Left.Bits, R = Right.Bits;
  // Variables have small addresses here, so that 32-bit pointers hold them. On
  // a GPU their 64-bit generic addresses are far from zero.
  if (Left.Base && Left.Base == Right.Base && L.getBitWidth() == 64 &&
      Cmp.getOperand(0)->getType() ==
          PointerType::get(Cmp.getContext(), GenericSpace)) {
    constexpr uint64_t Window = uint64_t(1) << 36;
    L += Window;
    R += Window;
  }
  Datum D =
      Datum::integer(APInt(1, ICmpInst::compare(L, R, Cmp.getPredicate())));
  breakIf(Cmp.hasSameSign() && L.isNegative() != R.isNegative(), D, Cmp,
          BrokenFlag::Other);
  return D;
}

static Datum evaluateIntrinsic(const User &U, ArrayRef<Datum> Operands,
                               const Memory &Mem) {
  Datum D = Operands[0];
  bool InBounds = D.Base && D.Base->contains(D.address(), 1);
  auto IsIn = [&](Space Home) {
    // The window of const memory may lie within that of global memory.
    if (!InBounds || (Home == GlobalSpace && D.Base->Home == ConstSpace))
      return Datum::undefined(U.getType(), Mem);
    return Datum::integer(APInt(1, D.Base->Home == Home));
  };
  switch (intrinsicOf(U)) {
  case Intrinsic::nvvm_isspacep_global:
    return IsIn(GlobalSpace);
  case Intrinsic::nvvm_isspacep_local:
    return IsIn(LocalSpace);
  case Intrinsic::nvvm_isspacep_shared:
    return IsIn(SharedSpace);
  case Intrinsic::nvvm_mapa:
  case Intrinsic::nvvm_mapa_shared_cluster:
    D.Undefined |=
        !InBounds || D.Base->Home != SharedSpace || !Operands[1].Bits.isZero();
    return D;
  case Intrinsic::nvvm_mulhi_i:
  case Intrinsic::nvvm_mulhi_ll:
    return Datum::integer(APIntOps::mulhs(D.Bits, Operands[1].Bits));
  case Intrinsic::nvvm_mulhi_ui:
  case Intrinsic::nvvm_mulhi_ull:
    return Datum::integer(APIntOps::mulhu(D.Bits, Operands[1].Bits));
  default:
    return fold(U, Operands, Mem);
  }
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
  if (const auto *Cmp = dyn_cast<ICmpInst>(&U))
    return evaluateComparison(*Cmp, Operands[0], Operands[1]);
  if (isa<IntrinsicInst>(U))
    return evaluateIntrinsic(U, Operands, Mem);
  // Frozen poison has no known value, so it is still treated as poison.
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
  if (D.hasUndefinedPart() || D.hasUnspecifiedNaN() || isPointerVector(Ty))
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
  return evaluateConstant(
      *ConstantFoldCastOperand(Instruction::BitCast,
                               ConstantInt::get(Ty->getContext(), D.Bits), Ty,
                               Mem.layout()),
      Mem);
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
