//===- MergedLoads.cpp - One load for each state space --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// InstCombine merges the loads in two arms of a branch, and the result must be
// generic if they read different spaces. This pass undoes that:
//
//   load (phi [%shared, %a], [%global, %b])
//     =>   phi [(load %shared), %a], [(load %global), %b]
//
// Each predecessor must lead only to the load's block, and no side effect may
// come before the load there. The new loads are generic too, so the spaces seen
// here decide only whether splitting is worthwhile. Inference proves them.
//
//===----------------------------------------------------------------------===//

#include "Optimize/Optimize.h"
#include "Support/AddressSpaces.h"
#include "Support/Signature.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace llvm::ptxfold;

static cl::opt<bool>
    Enabled("ptxfold-split-loads", cl::init(true),
            cl::desc("Split loads that were merged from two state spaces"));

static unsigned likelySpace(const Value *Pointer) {
  const Value *Object = getUnderlyingObject(Pointer);
  unsigned AS = Object->getType()->getPointerAddressSpace();
  auto *Arg = dyn_cast<Argument>(Object);
  if (AS == Space::Generic && Arg && isKernel(*Arg->getParent()) &&
      !Arg->hasByValAttr())
    return Space::Global;
  return AS;
}

/// The phi that \p Load should be split at, if any.
static PHINode *mergedAddress(LoadInst &Load) {
  auto *Phi = dyn_cast<PHINode>(Load.getPointerOperand());
  if (!Phi || !Load.isSimple() || !Phi->hasOneUse() ||
      Phi->getParent() != Load.getParent() ||
      !all_of(Phi->blocks(), [](const BasicBlock *From) {
        auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
        return Branch && Branch->isUnconditional();
      }))
    return nullptr;
  SmallVector<unsigned> Spaces(map_range(Phi->incoming_values(), likelySpace));
  return all_equal(Spaces) || is_contained(Spaces, Space::Generic) ? nullptr
                                                                   : Phi;
}

static void splitLoad(LoadInst &Load, PHINode &Address) {
  PHINode *Loaded = IRBuilder<>(&Address).CreatePHI(
      Load.getType(), Address.getNumIncomingValues());
  for (auto [Pointer, From] :
       zip(Address.incoming_values(), Address.blocks())) {
    Instruction *Copy = Load.clone();
    Copy->setOperand(LoadInst::getPointerOperandIndex(), Pointer);
    Copy->insertBefore(From->getTerminator()->getIterator());
    Loaded->addIncoming(Copy, From);
  }
  Load.replaceAllUsesWith(Loaded);
  Load.eraseFromParent();
  Address.eraseFromParent();
}

bool ptxfold::splitMergedLoads(Function &F) {
  if (!Enabled)
    return false;
  bool Changed = false;
  for (BasicBlock &BB : F)
    for (Instruction &I : make_early_inc_range(BB)) {
      if (I.mayHaveSideEffects() || isa<CallBase>(I))
        break;
      if (auto *Load = dyn_cast<LoadInst>(&I))
        if (PHINode *Address = mergedAddress(*Load)) {
          splitLoad(*Load, *Address);
          Changed = true;
        }
    }
  return Changed;
}
