//===- Accesses.cpp - The ways of using an address ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each try function emits nothing and returns false where its access would be
// undefined.
//
//===----------------------------------------------------------------------===//

#include "Accesses.h"
#include "AsmAccesses.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

bool AccessBuilder::fits(Value *Pointer, uint64_t Size) {
  return B.allLanes(Pointer, [&](const Datum &D) {
    return !D.Undefined && D.Base && D.Base->contains(D.address(), Size) &&
           (D.Base != &B.Mem.arena() ||
            D.address() - D.Base->Begin >= ProgramBuilder::ResultBytes);
  });
}

Align AccessBuilder::alignmentOf(Value *Pointer) {
  Align Result(Memory::LineSize);
  for (Lane *L : B.Lanes) {
    Datum D = B.valueIn(*L, Pointer);
    Result = std::min(Result, commonAlignment(D.Base->Alignment, D.address()));
  }
  return Result;
}

/// False in dead code, where nothing is known.
bool AccessBuilder::livesIn(Value *Pointer,
                            std::initializer_list<Space> Homes) {
  return !B.Lanes.empty() && B.allLanes(Pointer, [&](const Datum &D) {
    return is_contained(Homes, D.Base->Home);
  });
}

bool AccessBuilder::inArena(Value *Pointer) {
  return !B.Lanes.empty() && B.allLanes(Pointer, [&](const Datum &D) {
    return D.Base == &B.Mem.arena();
  });
}

Value *AccessBuilder::inSpace(Value *Pointer, Space Home) {
  return B.CreateAddrSpaceCast(Pointer, B.getPtrTy(Home));
}

Value *AccessBuilder::toGeneric(Value *Pointer) {
  if (auto *C = dyn_cast<Constant>(Pointer); C && R.chance(70))
    return ConstantExpr::getPointerBitCastOrAddrSpaceCast(C, B.getPtrTy());
  return inSpace(Pointer, GenericSpace);
}

bool AccessBuilder::claim(Value *Pointer, uint64_t Size, AccessKind Kind) {
  bool Changes = Kind == Write || Kind == Accumulate;
  if (!fits(Pointer, Size) || (Changes && B.Lanes.empty()))
    return false;
  SmallVector<Access> Accesses;
  for (Lane *L : B.Lanes) {
    Datum D = B.valueIn(*L, Pointer);
    if (Changes && !D.Base->Writable)
      return false;
    Accesses.push_back({D.address(), Size, L->Thread, Kind});
  }
  return B.Mem.claim(Accesses);
}

/// A value that no other store is likely to write.
Value *AccessBuilder::data(Type *Ty) {
  Type *Scalar = Ty->getScalarType();
  auto Fresh = [&] { return B.getInt(R.bits(Scalar->getIntegerBitWidth())); };
  Value *V = B.CreateZExtOrTrunc(B.Checksum, Scalar);
  V = B.CreateAdd(V, Fresh());
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  if (!Vector)
    return V;
  SmallVector<Constant *> Elements;
  while (Elements.size() < Vector->getNumElements())
    Elements.push_back(Fresh());
  return B.CreateInsertElement(ConstantVector::get(Elements), V,
                               R.below(Elements.size()));
}

static uint64_t sizeOf(Type *Ty, const ProgramBuilder &B) {
  return B.Mem.layout().getTypeStoreSize(Ty);
}

bool AccessBuilder::tryLoad(Value *Pointer, Type *Ty) {
  bool Invariant = R.chance(10) && inArena(Pointer) &&
                   claim(Pointer, sizeOf(Ty, B), ReadInvariant);
  if (!Invariant && !claim(Pointer, sizeOf(Ty, B), Read))
    return false;
  LoadInst *Load = B.CreateAlignedLoad(Ty, Pointer, alignmentOf(Pointer));
  if (Invariant)
    Load->setMetadata(LLVMContext::MD_invariant_load,
                      MDNode::get(B.getContext(), {}));
  else if (R.chance(3) && Ty->isIntegerTy() &&
           Load->getAlign() >= sizeOf(Ty, B))
    Load->setAtomic(AtomicOrdering::Monotonic);
  else
    Load->setVolatile(R.chance(8));
  // Observed directly, a narrow load becomes an extending one, which the DAG
  // combiner treats differently.
  unsigned Width = Ty->getPrimitiveSizeInBits();
  B.observe(
      Width < 32 && R.chance(50)
          ? B.CreateAdd(Load, B.CreateBitCast(B.parameter(R.bits(Width)), Ty))
          : Load);
  return true;
}

/// A space's own null need not be the generic one.
bool AccessBuilder::tryLoadUnlessNull(Value *Pointer, Type *Ty) {
  if (!claim(Pointer, sizeOf(Ty, B), Read))
    return false;
  Value *Generic = toGeneric(Pointer),
        *Null = Constant::getNullValue(B.getPtrTy());
  Value *Test =
      B.CreateICmpNE(B.threadIndex(), B.parameter(APInt(32, R.below(2))));
  Value *Maybe = R.chance(50) ? B.CreateSelect(Test, Generic, Null)
                              : B.emitPhi(Test, Generic, Null);
  B.emitIf(B.CreateIsNotNull(Maybe), [&] { tryLoad(Maybe, Ty); });
  return true;
}

bool AccessBuilder::tryStore(Value *Pointer, Type *Ty) {
  if (!claim(Pointer, sizeOf(Ty, B), Write))
    return false;
  Value *Data = data(Ty);
  B.CreateAlignedStore(Data, Pointer, alignmentOf(Pointer), R.chance(8));
  return true;
}

bool AccessBuilder::tryAtomic(Value *Pointer, Type *Ty) {
  if (!Ty->isIntegerTy(64))
    Ty = B.getInt32Ty();
  Align Size(sizeOf(Ty, B));
  if (!livesIn(Pointer, {GlobalSpace, SharedSpace}) ||
      alignmentOf(Pointer) < Size)
    return false;
  constexpr AtomicOrdering Order = AtomicOrdering::Monotonic;
  if (R.chance(60) && claim(Pointer, Size.value(), Write)) {
    Value *Data = data(Ty);
    if (R.chance(20))
      B.observe(B.CreateExtractValue(
          B.CreateAtomicCmpXchg(Pointer, Data, Data, Size, Order, Order), 0));
    else
      B.observe(
          B.CreateAtomicRMW(R.pick({AtomicRMWInst::Xchg, AtomicRMWInst::Add,
                                    AtomicRMWInst::Xor, AtomicRMWInst::Max}),
                            Pointer, Data, Size, Order));
    return true;
  }
  if (!Ty->isIntegerTy(32) || !claim(Pointer, Size.value(), Accumulate))
    return false;
  B.CreateAtomicRMW(AtomicRMWInst::Add, Pointer, data(Ty), Size, Order);
  return true;
}

bool AccessBuilder::tryAsm(Value *Pointer) {
  const AsmAccess &Form = R.pickFrom(AsmAccesses);
  bool Wide = B.Mem.layout().getPointerSizeInBits(Form.Home) == 64;
  if (!livesIn(Pointer, {Form.Home}) || alignmentOf(Pointer) < 4 ||
      (Form.ShowsAddress && !(Wide && inArena(Pointer))) ||
      !claim(B.CreateConstGEP1_32(B.getInt8Ty(), Pointer, Form.Offset), 4,
             Form.IsStore ? Write : Read))
    return false;

  Value *Address = inSpace(Pointer, Form.Home);
  if (R.chance(50)) {
    // CUTLASS passes shared addresses as 32-bit integers.
    Address = B.CreatePtrToInt(Address, B.getIntNTy(Wide ? 64 : 32));
    Wide &= Form.Home != SharedSpace;
    Address = B.CreateTrunc(Address, B.getIntNTy(Wide ? 64 : 32));
  }
  SmallVector<Value *, 2> Operands = {Address};
  SmallVector<Type *, 2> Types = {Address->getType()};
  std::string Constraints = Wide ? "l" : "r";
  if (Form.IsStore) {
    Operands.push_back(data(Types.emplace_back(B.getInt32Ty())));
    Constraints += ",r";
  } else {
    Constraints = "=r," + Constraints;
  }
  Type *Result = Form.IsStore ? B.getVoidTy() : B.getInt32Ty();
  Value *Call = B.CreateCall(
      InlineAsm::get(FunctionType::get(Result, Types, false), Form.Text,
                     Constraints + ",~{memory}", /*hasSideEffects=*/true),
      Operands);
  if (!Form.IsStore)
    B.observe(Call);
  return true;
}

/// An internal function of one parameter, without a body if it is new.
Function *AccessBuilder::helper(StringRef Name, Type *Result, Type *Parameter) {
  auto *F = cast<Function>(
      B.M.getOrInsertFunction(Name, Result, Parameter).getCallee());
  F->setLinkage(GlobalValue::InternalLinkage);
  F->addFnAttr(Attribute::NoInline);
  return F;
}

/// Calls share their callee, whose pointer may therefore come from several
/// spaces.
bool AccessBuilder::tryCall(Value *Pointer) {
  bool ByValue = R.chance(25);
  if (alignmentOf(Pointer) < 4 || !claim(Pointer, 8, Read))
    return false;
  Function *F = helper(ByValue ? "second_of_copy" : "second", B.getInt32Ty(),
                       B.getPtrTy());
  if (F->empty()) {
    if (ByValue)
      F->addParamAttrs(0, AttrBuilder(B.getContext())
                              .addByValAttr(ArrayType::get(B.getInt32Ty(), 2))
                              .addAlignmentAttr(4));
    IRBuilder<> Body(BasicBlock::Create(B.getContext(), "", F));
    Body.CreateRet(Body.CreateLoad(
        B.getInt32Ty(),
        Body.CreateConstGEP1_32(B.getInt32Ty(), F->getArg(0), 1)));
  }
  CallInst *Call = B.CreateCall(F, toGeneric(Pointer));
  Call->setAttributes(F->getAttributes().removeFnAttributes(B.getContext()));
  B.observe(Call);
  return true;
}

bool AccessBuilder::tryCopy(Value *Pointer) {
  if (Recent.empty())
    return false;
  Value *To = Pointer, *From = R.pickFrom(Recent);
  if (livesIn(From, {SharedSpace}))
    std::swap(To, From);
  Align Alignment = std::min(alignmentOf(To), alignmentOf(From));
  bool Async = B.S.smVersion() >= 80 && Alignment >= 4 &&
               livesIn(To, {SharedSpace}) && livesIn(From, {GlobalSpace});
  uint64_t Size = Async ? Alignment.value() : R.pick({3, 8, 12, 32});
  if (!claim(From, Size, Read) || !claim(To, Size, Write))
    return false;
  if (!Async) {
    B.CreateMemMove(To, Alignment, From, Alignment, B.length(Size));
    return true;
  }
  B.CreateIntrinsic(Size == 4   ? Intrinsic::nvvm_cp_async_ca_shared_global_4
                    : Size == 8 ? Intrinsic::nvvm_cp_async_ca_shared_global_8
                                : Intrinsic::nvvm_cp_async_ca_shared_global_16,
                    {inSpace(To, SharedSpace), inSpace(From, GlobalSpace)});
  B.CreateIntrinsic(Intrinsic::nvvm_cp_async_wait_all, {});
  return true;
}

Value *AccessBuilder::launder(Value *Pointer) {
  Type *Ty = Pointer->getType();
  Value *Result;
  B.settle(Pointer);
  if (R.chance(30))
    return B.CreateIntToPtr(
        B.CreatePtrToInt(Pointer, B.Mem.layout().getIntPtrType(Ty)), Ty);
  if (Ty == B.getPtrTy() && R.chance(50)) {
    Function *F = helper("same", Ty, Ty);
    if (F->empty())
      ReturnInst::Create(B.getContext(), F->getArg(0),
                         BasicBlock::Create(B.getContext(), "", F));
    Result = B.CreateCall(F, Pointer);
  } else {
    Value *Slot = B.stackSlot(Ty, Align(8));
    B.CreateStore(Pointer, Slot, /*isVolatile=*/true);
    Result = B.CreateLoad(Ty, Slot, /*isVolatile=*/true);
  }
  B.bind(Result, [&](Lane &L) { return B.valueIn(L, Pointer); });
  return Result;
}

/// Only bits below the object's alignment are the same wherever it is placed.
Value *AccessBuilder::withOtherLowBits(Value *Pointer, Type *Ty) {
  uint64_t Bits = R.pick({1, 2, 4, 4, 8, 12});
  if (!B.allLanes(Pointer, [&](const Datum &D) {
        return D.Base->Alignment.value() > Bits;
      }))
    return Pointer;
  Type *Integer = B.Mem.layout().getIntPtrType(Pointer->getType());
  auto Opcode = R.pick(
      {Instruction::Or, Instruction::Or, Instruction::Xor, Instruction::And});
  APInt Mask(Integer->getIntegerBitWidth(), Bits);
  Value *Changed =
      B.CreateBinOp(Opcode, B.CreatePtrToInt(Pointer, Integer),
                    B.getInt(Opcode == Instruction::And ? ~Mask : Mask));
  Changed = B.CreateIntToPtr(B.withFlags(Changed, B.randomOdds()),
                             Pointer->getType());
  return fits(Changed, sizeOf(Ty, B)) ? B.settle(Changed) : Pointer;
}

/// Observes which space a pointer is in, or states that as an assumption.
void AccessBuilder::testSpace(Value *Pointer) {
  Value *Generic = toGeneric(Pointer);
  Value *Test = B.CreateIntrinsic(
      R.pick({Intrinsic::nvvm_isspacep_global, Intrinsic::nvvm_isspacep_local,
              Intrinsic::nvvm_isspacep_shared}),
      {Generic});
  if (!B.allLanes(Test, [](const Datum &D) { return !D.Undefined; }))
    return;
  if (B.allLanes(Test, [](const Datum &D) { return D.Bits.isOne(); }) &&
      R.chance(70))
    B.CreateAssumption(Test);
  else
    B.observe(Test);
}

/// Compares a generic pointer with one that may be outside its space's window.
void AccessBuilder::compareWithDistant(Value *Pointer) {
  int64_t Distance =
      (int64_t(1) << R.pick({16, 27, 31, 32, 33})) * R.pick({1, -1});
  Value *Near = toGeneric(Pointer);
  compare(B.CreatePtrAdd(Near, B.constantOrParameter(wrapped(64, Distance))),
          Near);
}

void AccessBuilder::loadOrStore(Value *Pointer, Type *Ty, bool Store) {
  B.settle(Pointer);
  if (!Store || !tryStore(Pointer, Ty))
    tryLoad(Pointer, Ty);
}

void AccessBuilder::access(Value *Pointer, Type *Ty) {
  if (RecentBlock != B.GetInsertBlock())
    Recent.clear();
  RecentBlock = B.GetInsertBlock();
  B.settle(Pointer);
  if (R.chance(3))
    Pointer = launder(Pointer);
  else if (R.chance(3))
    Pointer = toGeneric(Pointer);
  else if (R.chance(3))
    Pointer = withOtherLowBits(Pointer, Ty);
  if (R.chance(3) && inArena(Pointer))
    B.observe(B.CreatePtrToInt(Pointer, B.getInt64Ty()));
  if (R.chance(3))
    testSpace(Pointer);
  if (R.chance(3))
    compareWithDistant(Pointer);

  unsigned Choice = R.below(100);
  bool Done = Choice < 28   ? tryStore(Pointer, Ty)
              : Choice < 35 ? tryAtomic(Pointer, Ty)
              : Choice < 49 ? tryAsm(Pointer)
              : Choice < 52 ? tryCall(Pointer)
              : Choice < 59 ? tryCopy(Pointer)
              : Choice < 62 ? tryLoadUnlessNull(Pointer, Ty)
                            : false;
  if (!Done && !tryLoad(Pointer, Ty))
    tryAtomic(Pointer, Ty);
  Recent.push_back(Pointer);
}

Value *AccessBuilder::loadIndex(Value *Pointer, Type *Ty) {
  if (!inArena(Pointer) || !claim(Pointer, sizeOf(Ty, B), ReadInvariant))
    return nullptr;
  LoadInst *Load =
      B.CreateAlignedLoad(Ty, B.settle(Pointer), alignmentOf(Pointer));
  auto Range = ConstantRange::getEmpty(Ty->getIntegerBitWidth());
  B.bind(Load, [&](Lane &L) {
    Datum D = loadValue(B.Mem, B.valueIn(L, Pointer).address(), Ty);
    Range = Range.unionWith(D.Bits);
    return D;
  });
  if (!Range.isFullSet() && R.chance(50))
    Load->setMetadata(LLVMContext::MD_range,
                      MDBuilder(B.getContext())
                          .createRange(Range.getLower(), Range.getUpper()));
  return Load;
}

void AccessBuilder::compare(Value *First, Value *Second) {
  bool SameObject = all_of(B.Lanes, [&](Lane *L) {
    Datum One = B.valueIn(*L, First), Other = B.valueIn(*L, Second);
    return !One.Undefined && !Other.Undefined && One.Base == Other.Base;
  });
  if (!SameObject || First->getType() != Second->getType())
    return;
  // The order of two pointers is unknown if one may have wrapped around zero.
  // A 64-bit generic pointer needs to be very far from its object for that.
  bool IsWideGeneric = First->getType() == B.getPtrTy() &&
                       B.Mem.layout().getPointerSizeInBits() == 64;
  auto KeepsOrder = [&](Value *Pointer) {
    return fits(Pointer, 0) ||
           (IsWideGeneric && B.allLanes(Pointer, [](const Datum &D) {
             return D.Base && isInt<35>(D.address() - D.Base->Begin);
           }));
  };
  bool Ordered = inArena(First) || (KeepsOrder(First) && KeepsOrder(Second));
  B.settle(First);
  B.settle(Second);
  if (R.chance(35)) {
    Type *Integer = B.Mem.layout().getIntPtrType(First->getType());
    Value *Start = B.CreatePtrToInt(First, Integer);
    return B.observe(B.CreateSub(B.CreatePtrToInt(Second, Integer), Start));
  }
  B.observe(B.CreateICmp(Ordered && R.chance(60)
                             ? R.pick({CmpInst::ICMP_ULT, CmpInst::ICMP_UGE})
                             : R.pick({CmpInst::ICMP_EQ, CmpInst::ICMP_NE}),
                         First, Second));
}
