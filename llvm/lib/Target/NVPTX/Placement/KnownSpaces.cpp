//===- KnownSpaces.cpp - Find the spaces of generic pointers --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// InferAddressSpaces propagates address spaces from casts. Before it runs, a
// pointer whose space is known (Analysis/Origin.h) is cast to that space and
// back:
//
//   load %p   =>   %g = addrspacecast %p to addrspace(1)
//                  load (addrspacecast %g to ptr)
//
// A pointer that may be null or outside its object might not survive the round
// trip, so it is cast only where it is accessed.
//
// Afterwards, constant offsets are moved out of the casts that are left.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Origin.h"
#include "Placement/Placement.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::ptxfold;

static Instruction *thereAndBack(unsigned AS, Value &Pointer,
                                 BasicBlock::iterator At) {
  auto *There = new AddrSpaceCastInst(
      &Pointer, PointerType::get(Pointer.getContext(), AS), "", At);
  return new AddrSpaceCastInst(There, Pointer.getType(), "", At);
}

/// Casts \p Pointer to the space \p AS and back before \p At, for all its uses.
static void sendThroughSpace(unsigned AS, Value &Pointer, Instruction &At) {
  Instruction *Back = thereAndBack(AS, Pointer, At.getIterator());
  for (Use &U : make_early_inc_range(Pointer.uses()))
    if (U.getUser() != Back->getOperand(0) &&
        !cast<Instruction>(U.getUser())->isLifetimeStartOrEnd())
      U.set(Back);
}

/// The space of \p V, if it is known and InferAddressSpaces cannot see it.
static unsigned unseenSpaceOf(const Value &V) {
  if (!isGenericPointer(V) || V.use_empty())
    return Space::Generic;
  auto *Call = dyn_cast<CallInst>(&V);
  if (!isa<Argument>(V) && (!Call || Call->isMustTailCall()))
    return spaceAtSource(V);
  Origin From(V);
  return From.isExact() ? From.AS : Space::Generic;
}

static void markKnownSpaces(Function &F) {
  SmallVector<std::tuple<unsigned, Value *, Instruction *>> Known;
  auto Note = [&](Value &V, Instruction *Before) {
    if (unsigned AS = unseenSpaceOf(V); AS != Space::Generic)
      Known.emplace_back(AS, &V, Before);
  };
  for (Argument &Arg : F.args())
    Note(Arg, &F.getEntryBlock().front());
  for (Instruction &I : instructions(F))
    Note(I, I.getNextNode());
  for (auto [AS, Pointer, Before] : Known)
    sendThroughSpace(AS, *Pointer, *Before);
}

/// InferAddressSpaces would cast a null that is merged with a shared pointer to
/// the shared space. There it is an ordinary address, which is not null when it
/// is cast back. Hides such constants behind freezes, and returns the freezes.
static SmallVector<WeakVH> hideNulls(Function &F) {
  SmallVector<Use *> Nulls;
  for (Instruction &I : instructions(F)) {
    if (!isa<PHINode, SelectInst, ICmpInst>(I))
      continue;
    for (Use &U : I.operands())
      if (isGenericPointer(*U) && isa<Constant>(U) &&
          (isa<ConstantPointerNull>(U) ||
           Operator::getOpcode(U) == Instruction::IntToPtr) &&
          Origin(isa<ICmpInst>(I) ? *I.getOperand(1 - U.getOperandNo()) : I)
                  .AS != Space::Global)
        Nulls.push_back(&U);
  }
  SmallVector<WeakVH> Freezes;
  SmallDenseMap<Value *, Value *> Hidden;
  for (Use *U : Nulls) {
    Value *&Freeze = Hidden[*U];
    if (!Freeze)
      Freezes.emplace_back(
          Freeze = new FreezeInst(*U, "", F.getEntryBlock().begin()));
    U->set(Freeze);
  }
  return Freezes;
}

/// Casts the address of each access whose space InferAddressSpaces could not
/// find, but is known. Returns whether anything changed.
static bool markAccesses(Function &F) {
  SmallVector<std::pair<Use *, unsigned>> Known;
  for (Instruction &I : instructions(F))
    if (Use *Address = genericAddressOf(I))
      if (unsigned AS = Origin(**Address).AS; AS != Space::Generic)
        Known.emplace_back(Address, AS);
  for (auto [Address, AS] : Known)
    Address->set(thereAndBack(
        AS, **Address, cast<Instruction>(Address->getUser())->getIterator()));
  return !Known.empty();
}

/// cast(p + C) => cast(p) + C. A cast is defined only inside its space's
/// window, so p must be there too, unless the space is global, whose addresses
/// are generic ones.
static void hoistAboveOffset(AddrSpaceCastInst &Cast) {
  const DataLayout &DL = Cast.getDataLayout();
  Value *Pointer = Cast.getPointerOperand();
  if (!Cast.getType()->isPointerTy() || !isa<GetElementPtrInst>(Pointer))
    return;
  bool InBounds = isWindow(Cast.getSrcAddressSpace()) ||
                  isWindow(Cast.getDestAddressSpace());
  APInt Offset(DL.getIndexTypeSizeInBits(Pointer->getType()), 0);
  Value *Base = Pointer;
  while (auto *GEP = dyn_cast<GetElementPtrInst>(Base)) {
    if (!GEP->hasAllConstantIndices() || (InBounds && !GEP->isInBounds()))
      break;
    GEP->accumulateConstantOffset(DL, Offset);
    Base = GEP->getPointerOperand();
  }
  if (Base == Pointer)
    return;

  IRBuilder<> Builder(&Cast);
  Cast.replaceAllUsesWith(Builder.CreatePtrAdd(
      Builder.CreateAddrSpaceCast(Base, Cast.getType()),
      Builder.getInt(
          Offset.sextOrTrunc(DL.getIndexTypeSizeInBits(Cast.getType()))),
      "", InBounds ? GEPNoWrapFlags::inBounds() : GEPNoWrapFlags::none()));
  RecursivelyDeleteTriviallyDeadInstructions(&Cast);
}

static void tidySpaceCasts(Function &F) {
  SmallVector<WeakVH> Casts;
  for (Instruction &I : instructions(F))
    if (isa<AddrSpaceCastInst>(I))
      Casts.emplace_back(&I);
  for (Value *Cast : Casts)
    if (Cast && !RecursivelyDeleteTriviallyDeadInstructions(Cast))
      hoistAboveOffset(*cast<AddrSpaceCastInst>(Cast));
}

void ptxfold::findSpaces(Function &F, function_ref<void()> Infer) {
  auto InferSafely = [&] {
    SmallVector<WeakVH> Freezes = hideNulls(F);
    Infer();
    for (Value *Hidden : Freezes)
      if (auto *Freeze = cast_or_null<FreezeInst>(Hidden)) {
        Freeze->replaceAllUsesWith(Freeze->getOperand(0));
        Freeze->eraseFromParent();
      }
  };
  markAssumedSpaces(F);
  markKnownSpaces(F);
  InferSafely();
  if (markAccesses(F))
    InferSafely();
  tidySpaceCasts(F);
}
