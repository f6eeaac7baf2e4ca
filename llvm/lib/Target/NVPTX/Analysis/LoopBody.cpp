//===- LoopBody.cpp - The size and the loads of a loop --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/LoopBody.h"
#include "Support/AddressSpaces.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::ptxfold;

bool ptxfold::takesInstruction(const Instruction &I) {
  bool Fused = I.getOpcode() == Instruction::FMul && I.hasOneUse() &&
               is_contained({Instruction::FAdd, Instruction::FSub},
                            I.user_back()->getOpcode());
  return !Fused && !isa<PHINode, SExtInst, ZExtInst>(I);
}

bool ptxfold::isSlowLoad(const Instruction &I) {
  auto *Load = dyn_cast<LoadInst>(&I);
  return Load && !isWindow(Load->getPointerAddressSpace());
}

static bool indexesLocalArray(const Instruction &I) {
  const Value *Pointer = getLoadStorePointerOperand(&I);
  return Pointer &&
         Pointer->getType()->getPointerAddressSpace() == Space::Local &&
         isa<GetElementPtrInst>(Pointer->stripInBoundsConstantOffsets());
}

/// Whether \p I keeps a later load of global memory from starting before it.
static bool holdsBackLoads(const Instruction &I) {
  auto *Store = dyn_cast<StoreInst>(&I);
  return Store ? !isWindow(Store->getPointerAddressSpace())
               : I.mayWriteToMemory();
}

LoopBody::LoopBody(const Loop &L) {
  unsigned Waiting = 0;
  bool AlwaysLoads = false, HoldsBack = false;
  for (const BasicBlock *BB : L.blocks()) {
    bool AlwaysRuns = BB == L.getHeader() || BB == L.getLoopLatch();
    for (const Instruction &I : *BB) {
      Size += takesInstruction(I);
      Work += takesInstruction(I) && !isa<GetElementPtrInst>(I) &&
              !(I.isBinaryOp() && I.getType()->isIntegerTy());
      Waiting = I.mayWriteToMemory() ? 0 : Waiting + isSlowLoad(I);
      MostWaiting = std::max(MostWaiting, Waiting);
      if (AlwaysRuns && isSlowLoad(I)) {
        AlwaysLoads = true;
        LoadsOverlap |= I.hasMetadata(LLVMContext::MD_invariant_load);
      }
      HoldsBack |= holdsBackLoads(I);
      IndexesLocalArray |= indexesLocalArray(I);
      UsesWideAddresses |= isa<LoadInst, StoreInst>(I) &&
                           !isWindow(getLoadStoreAddressSpace(&I));
    }
  }
  LoadsOverlap |= AlwaysLoads && !HoldsBack;
}
