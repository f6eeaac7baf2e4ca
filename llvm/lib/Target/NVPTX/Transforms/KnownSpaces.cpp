//===- KnownSpaces.cpp - Where generic pointers are known to go -----------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// InferAddressSpaces spreads what casts tell it. Before it runs, a pointer
// whose space is known is sent through that space and back:
//
//   a CUDA kernel's pointer, by itself or inside a parameter     global
//   an alloca, or a device function's byval argument             local
//
// Afterwards, constant offsets are moved out of the casts that are left.
//
//===----------------------------------------------------------------------===//

#include "Support/AddressSpaces.h"
#include "Support/Signature.h"
#include "Transforms/Transforms.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::ptxfold;

static bool isGenericPointer(const Value &V) {
  return V.getType()->isPointerTy() &&
         V.getType()->getPointerAddressSpace() == Space::Generic;
}

static void sendThrough(unsigned AS, Value &Pointer, BasicBlock::iterator At) {
  if (Pointer.use_empty())
    return;
  auto *There = new AddrSpaceCastInst(
      &Pointer, PointerType::get(Pointer.getContext(), AS), "", At);
  auto *Back = new AddrSpaceCastInst(There, Pointer.getType(), "", At);
  for (Use &U : make_early_inc_range(Pointer.uses()))
    if (U.getUser() != There &&
        !cast<Instruction>(U.getUser())->isLifetimeStartOrEnd())
      U.set(Back);
}

/// Whether the host passed \p V to the kernel, as it is.
static bool comesFromHost(const Value *V) {
  while (isa<ExtractValueInst, IntToPtrInst>(V))
    V = cast<Instruction>(V)->getOperand(0);
  if (auto *Load = dyn_cast<LoadInst>(V))
    return Load->getPointerAddressSpace() == Space::Param ||
           getUnderlyingObject(Load->getPointerOperand())
                   ->getType()
                   ->getPointerAddressSpace() == Space::Param;
  return isa<Argument>(V);
}

void ptxfold::markKnownSpaces(Function &F, const TargetMachine &TM) {
  // OpenCL's kernels say their pointers' spaces themselves.
  bool HostPointersAreGlobal =
      isKernel(F) && TM.getTargetTriple().getOS() != Triple::NVCL;

  SmallVector<std::pair<Instruction *, unsigned>> Known;
  for (Instruction &I : instructions(F)) {
    if (isa<AllocaInst>(I))
      Known.emplace_back(&I, Space::Local);
    else if (HostPointersAreGlobal && isGenericPointer(I) && comesFromHost(&I))
      Known.emplace_back(&I, Space::Global);
  }
  for (auto [I, AS] : Known)
    sendThrough(AS, *I, std::next(I->getIterator()));

  BasicBlock::iterator Start = F.getEntryBlock().begin();
  for (Argument &Arg : F.args())
    if (isGenericPointer(Arg) && (Arg.hasByValAttr() || HostPointersAreGlobal))
      sendThrough(Arg.hasByValAttr() ? Space::Local : Space::Global, Arg,
                  Start);
}

/// cast(p + C) => cast(p) + C. A cast is defined only inside its space's
/// window, so p must be there too, unless the space is global, whose addresses
/// are generic ones.
static void hoistAboveOffset(AddrSpaceCastInst &Cast) {
  const DataLayout &DL = Cast.getDataLayout();
  Value *Pointer = Cast.getPointerOperand();
  if (!Cast.getType()->isPointerTy() || !isa<GetElementPtrInst>(Pointer))
    return;
  bool InBounds = hasNarrowAddresses(Cast.getSrcAddressSpace()) ||
                  hasNarrowAddresses(Cast.getDestAddressSpace());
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

/// A write through a generic pointer into read-only memory is undefined only if
/// it runs, but ptxas refuses an st.const wherever it stands.
static void keepWriteGeneric(Instruction &Write) {
  Use &Pointer = Write.getOperandUse(isa<StoreInst>(Write) ? 1 : 0);
  unsigned AS = Pointer->getType()->getPointerAddressSpace();
  if (AS == Space::Const || AS == Space::Param)
    Pointer.set(new AddrSpaceCastInst(
        Pointer, PointerType::get(Write.getContext(), Space::Generic), "",
        Write.getIterator()));
}

void ptxfold::tidySpaceCasts(Function &F) {
  SmallVector<WeakVH> Casts;
  for (Instruction &I : instructions(F)) {
    if (isa<AddrSpaceCastInst>(I))
      Casts.emplace_back(&I);
    else if (isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
      keepWriteGeneric(I);
  }
  for (Value *Cast : Casts)
    if (Cast && !RecursivelyDeleteTriviallyDeadInstructions(Cast))
      hoistAboveOffset(*cast<AddrSpaceCastInst>(Cast));
}
