//===- AssumedSpaces.cpp - Address spaces from assumptions ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// After __builtin_assume(__isGlobal(p)), uses of p are cast to the global space
// and back. LLVM's middle end drops such an assumption as useless, and folds a
// bare pair of casts, so a no-op intrinsic is placed between the two:
//
//   assume(isspacep.global(%p))   =>   %g = addrspacecast %p to addrspace(1)
//   load %p                            %s = strip.invariant.group(%g)
//                                      load (addrspacecast %s to ptr)
//
//===----------------------------------------------------------------------===//

#include "Analysis/Origin.h"
#include "Intrinsics/IntrinsicTable.h"
#include "Placement/Placement.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// Offsets from \p Old that were computed before \p Point are computed again.
static void replaceAfter(Instruction &Point, Value &Old, Value &New,
                         const DominatorTree &DT) {
  for (Use &U : make_early_inc_range(Old.uses())) {
    auto *I = cast<Instruction>(U.getUser());
    if (DT.dominates(&Point, U) && !I->isLifetimeStartOrEnd()) {
      U.set(&New);
    } else if (isa<GetElementPtrInst>(I) && DT.dominates(I, &Point)) {
      Instruction *Again = I->clone();
      Again->setOperand(0, &New);
      Again->insertBefore(Point.getIterator());
      replaceAfter(Point, *I, *Again, DT);
      if (Again->use_empty())
        Again->eraseFromParent();
    }
  }
}

/// When a caller passes a local copy, LLVM may pass the original in its place,
/// whatever space that is in. An assumption that an argument points to local
/// memory can therefore hold in the source but not in the optimized IR.
static bool mayReplaceLocalCopy(const Value &Pointer) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(&Pointer, Objects, nullptr, /*MaxLookup=*/0);
  return any_of(Objects, IsaPred<Argument>);
}

bool ptxfold::markAssumedSpaces(Function &F) {
  std::optional<DominatorTree> DT;
  for (Instruction &I : instructions(F)) {
    auto *Test =
        isa<AssumeInst>(I) ? dyn_cast<IntrinsicInst>(I.getOperand(0)) : nullptr;
    std::optional<unsigned> AS =
        Test ? spaceTestedBy(Test->getIntrinsicID()) : std::nullopt;
    if (!AS)
      continue;
    Value *Pointer = Test->getArgOperand(0);
    if (isa<Constant>(Pointer) || Origin(*Pointer).isExact() ||
        (*AS == Space::Local && mayReplaceLocalCopy(*Pointer)))
      continue;
    if (!DT)
      DT.emplace(F);

    IRBuilder<> Builder(&I);
    Value *Marked = Builder.CreateAddrSpaceCast(
        Builder.CreateStripInvariantGroup(
            Builder.CreateAddrSpaceCast(Pointer, Builder.getPtrTy(*AS))),
        Pointer->getType());
    replaceAfter(I, *Pointer, *Marked, *DT);
  }
  return DT.has_value();
}
