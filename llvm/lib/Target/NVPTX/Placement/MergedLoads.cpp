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
//   load (select %c, %shared, %global) + i
//     =>   if %c then (load %shared + i) else (load %global + i)
//
// Each predecessor of a phi must lead only to the load's block, and no side
// effect may come before the load there. A select must serve only this load, in
// the same block. The new loads are generic too, so the spaces seen here decide
// only whether splitting is worthwhile. Inference proves them.
//
//===----------------------------------------------------------------------===//

#include "Placement/Placement.h"
#include "Support/AddressSpaces.h"
#include "Support/Signature.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::ptxfold;

static unsigned likelySpace(const Value *Pointer) {
  const Value *Object = getUnderlyingObject(Pointer);
  unsigned AS = Object->getType()->getPointerAddressSpace();
  auto *Arg = dyn_cast<Argument>(Object);
  if (AS == Space::Generic && Arg && isKernel(*Arg->getParent()) &&
      !Arg->hasByValAttr())
    return Space::Global;
  return AS;
}

static bool differInSpace(iterator_range<Use *> Pointers) {
  SmallVector<unsigned> Spaces(map_range(Pointers, likelySpace));
  return !all_equal(Spaces) && !is_contained(Spaces, Space::Generic);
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
  return differInSpace(Phi->incoming_values()) ? Phi : nullptr;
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

/// The select that \p Load should be split at, if any.
static SelectInst *selectedAddress(LoadInst &Load) {
  auto *I = dyn_cast<Instruction>(Load.getPointerOperand());
  for (; I && I->hasOneUse() && I->getParent() == Load.getParent();
       I = dyn_cast<Instruction>(I->getOperand(0))) {
    if (auto *Select = dyn_cast<SelectInst>(I))
      return Load.isSimple() && differInSpace(drop_begin(Select->operands()))
                 ? Select
                 : nullptr;
    if (!isa<GetElementPtrInst>(I))
      break;
  }
  return nullptr;
}

/// Copies \p I and its address before \p At, with \p Base in place of \p
/// Select.
static Value *copyWithBase(Instruction &I, SelectInst &Select, Value &Base,
                           Instruction &At) {
  if (&I == &Select)
    return &Base;
  Instruction *Copy = I.clone();
  Copy->setOperand(
      0, copyWithBase(*cast<Instruction>(I.getOperand(0)), Select, Base, At));
  Copy->insertBefore(At.getIterator());
  return Copy;
}

static void splitLoad(LoadInst &Load, SelectInst &Select) {
  Instruction *Then, *Else;
  SplitBlockAndInsertIfThenElse(Select.getCondition(), Load.getIterator(),
                                &Then, &Else);
  PHINode *Loaded = IRBuilder<>(&Load).CreatePHI(Load.getType(), 2);
  for (auto [Base, End] :
       {std::pair(Select.getTrueValue(), Then), {Select.getFalseValue(), Else}})
    Loaded->addIncoming(copyWithBase(Load, Select, *Base, *End),
                        End->getParent());
  Load.replaceAllUsesWith(Loaded);
  RecursivelyDeleteTriviallyDeadInstructions(&Load);
}

bool ptxfold::splitMergedLoads(Function &F) {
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

  SmallVector<std::pair<LoadInst *, SelectInst *>> Selected;
  for (Instruction &I : instructions(F))
    if (auto *Load = dyn_cast<LoadInst>(&I))
      if (SelectInst *Address = selectedAddress(*Load))
        Selected.emplace_back(Load, Address);
  for (auto [Load, Address] : Selected)
    splitLoad(*Load, *Address);
  return Changed || !Selected.empty();
}
