//===- LoopBody.cpp - The size and the loads of a loop --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/LoopBody.h"
#include "Support/AddressSpaces.h"
#include "Support/Signature.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::ptxfold;

bool ptxfold::takesInstruction(const Instruction &I) {
  bool Fused = I.getOpcode() == Instruction::FMul && I.hasOneUse() &&
               is_contained({Instruction::FAdd, Instruction::FSub},
                            I.user_back()->getOpcode());
  return !Fused && !isa<PHINode, SExtInst, ZExtInst>(I);
}

static unsigned likelySpace(const Value *Pointer) {
  if (Pointer->getType()->getPointerAddressSpace() == Space::Generic)
    Pointer = getUnderlyingObjectAggressive(Pointer);
  auto *Parameter = dyn_cast<Argument>(Pointer);
  return isa<AllocaInst>(Pointer) ? Space::Local
         : Parameter && Parameter->hasByValAttr()
             ? Space::Param
             : Pointer->getType()->getPointerAddressSpace();
}

/// The bytes that \p I copies or sets. An unknown length counts as a long one.
static unsigned lengthOf(const MemIntrinsic &I) {
  constexpr unsigned Long = 4096;
  auto *Length = dyn_cast<ConstantInt>(I.getLength());
  return Length ? Length->getLimitedValue(Long) : Long;
}

static const Value *storedAddress(const Instruction &I) {
  if (auto *Write = dyn_cast<MemIntrinsic>(&I))
    return Write->getRawDest();
  return isa<StoreInst>(I) ? getLoadStorePointerOperand(&I) : nullptr;
}

const Value *ptxfold::slowLoadAddress(const Instruction &I) {
  const Value *Address = nullptr;
  if (auto *Copy = dyn_cast<MemTransferInst>(&I))
    Address = Copy->getRawSource();
  else if (auto *Load = dyn_cast<LoadInst>(&I))
    Address = Load->getPointerOperand();
  return Address && !isWindow(likelySpace(Address)) ? Address : nullptr;
}

unsigned ptxfold::loadedRegisters(const Instruction &I) {
  auto *Copy = dyn_cast<MemTransferInst>(&I);
  return divideCeil(
      Copy ? lengthOf(*Copy)
           : I.getDataLayout().getTypeStoreSize(I.getType()).getKnownMinValue(),
      4);
}

bool ptxfold::isReadOnlyLoad(const Instruction &I) {
  if (I.hasMetadata(LLVMContext::MD_invariant_load))
    return true;
  auto *Parameter =
      dyn_cast<Argument>(getUnderlyingObjectAggressive(slowLoadAddress(I)));
  return Parameter && isKernel(*Parameter->getParent()) &&
         Parameter->hasNoAliasAttr() && Parameter->onlyReadsMemory();
}

bool ptxfold::holdsBackLoads(const Instruction &I) {
  const Value *Address = storedAddress(I);
  return Address ? !isWindow(likelySpace(Address))
                 : I.mayWriteToMemory() && !isAssumeLikeIntrinsic(&I);
}

static bool indexesLocalArray(const Instruction &I) {
  const Value *Pointer = getLoadStorePointerOperand(&I);
  return Pointer && likelySpace(Pointer) == Space::Local &&
         isa<GetElementPtrInst>(Pointer->stripInBoundsConstantOffsets());
}

static unsigned instructionsFor(const Instruction &I) {
  auto *Write = dyn_cast<MemIntrinsic>(&I);
  if (!Write)
    return takesInstruction(I) && !isAssumeLikeIntrinsic(&I);
  unsigned Stores = divideCeil(
      lengthOf(*Write),
      std::min<uint64_t>(Write->getDestAlign().valueOrOne().value(), 16));
  return isa<MemTransferInst>(I) ? 2 * Stores : Stores;
}

LoopBody::LoopBody(const Loop &L) {
  unsigned Waiting = 0;
  bool AlwaysLoads = false, HoldsBack = false;
  for (const BasicBlock *BB : L.blocks()) {
    bool AlwaysRuns = BB == L.getHeader() || BB == L.getLoopLatch();
    for (const Instruction &I : *BB) {
      Size += instructionsFor(I);
      if (!isa<GetElementPtrInst>(I) &&
          !(I.isBinaryOp() && I.getType()->isIntegerTy()))
        Work += instructionsFor(I);
      if (isSlowLoad(I)) {
        MostWaiting = std::max(MostWaiting, ++Waiting);
        Loaded += loadedRegisters(I);
        UsesWideAddresses = true;
        AlwaysLoads |= AlwaysRuns;
        LoadsOverlap |= AlwaysRuns && isReadOnlyLoad(I);
      }
      if (I.mayWriteToMemory())
        Waiting = 0;
      HoldsBack |= holdsBackLoads(I);
      UsesWideAddresses |= storedAddress(I) && holdsBackLoads(I);
      IndexesLocalArray |= indexesLocalArray(I);
    }
  }
  LoadsOverlap |= AlwaysLoads && !HoldsBack;
}
