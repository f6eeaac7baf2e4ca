//===- OrderAtomics.cpp - The fences of NVIDIA's atomics ABI --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Inserts the fences that each atomic ordering needs:
//
//                      sm_70 and later            before sm_70
//   acquire            op.acquire                 op; membar
//   release            op.release                 membar; op
//   seq_cst            fence.sc; op.acquire       membar; op; membar
//                      fence.sc; st.release
//
// With -ptxfold-relaxed-atomics, a seq_cst atomicrmw stays a bare `atom` as in
// stock LLVM. See CUDAAtomics.cpp.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Origin.h"
#include "Legalize/Legalize.h"
#include "Support/MemoryModel.h"
#include "Support/PointerOperand.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// The state space that \p I accesses, or Generic if it is not known.
static unsigned spaceAccessedBy(const Instruction &I) {
  const Value *Pointer = I.getOperand(pointerOperandIndex(I));
  if (!isGenericPointer(*Pointer))
    return Pointer->getType()->getPointerAddressSpace();
  // Origin does not report the parameter space.
  const Value *Object = getUnderlyingObject(Pointer);
  return Object->getType()->getPointerAddressSpace() == Space::Param
             ? Space::Param
             : Origin(*Pointer).AS;
}

/// Whether no other thread can write the memory that \p I accesses. This
/// matters most for a 128-bit load, which would become a compare-and-swap.
static bool cannotRace(const Instruction &I) {
  unsigned AS = spaceAccessedBy(I);
  return isa<LoadInst>(I) ? !isSharedWithOtherThreads(AS) : AS == Space::Local;
}

static AtomicOrdering orderingOf(const Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return Load->getOrdering();
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return Store->getOrdering();
  if (auto *RMW = dyn_cast<AtomicRMWInst>(&I))
    return RMW->getOrdering();
  return cast<AtomicCmpXchgInst>(I).getMergedOrdering();
}

static void setOrdering(Instruction &I, AtomicOrdering Ordering) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return Load->setOrdering(Ordering);
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return Store->setOrdering(Ordering);
  if (auto *RMW = dyn_cast<AtomicRMWInst>(&I))
    return RMW->setOrdering(Ordering);
  cast<AtomicCmpXchgInst>(I).setSuccessOrdering(Ordering);
  cast<AtomicCmpXchgInst>(I).setFailureOrdering(Ordering);
}

/// PTX has no atomics on local or read-only memory, and needs none.
static void makePlain(Instruction &I) {
  if (auto *RMW = dyn_cast<AtomicRMWInst>(&I)) {
    lowerAtomicRMWInst(RMW);
  } else if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I)) {
    lowerAtomicCmpXchgInst(Exchange);
  } else {
    setAtomicSyncScopeID(&I, SyncScope::System);
    setOrdering(I, AtomicOrdering::NotAtomic);
  }
}

static bool isRelaxedInCUDA(Instruction &I, const TargetLowering &TLI) {
  auto *RMW = dyn_cast<AtomicRMWInst>(&I);
  return RMW && isTakenAsRelaxed(*RMW) &&
         TLI.shouldExpandAtomicRMWInIR(RMW) ==
             TargetLowering::AtomicExpansionKind::None;
}

static void placeFences(Instruction &I, const SubtargetDesc &Target) {
  AtomicOrdering Ordering = orderingOf(I);
  SyncScope::ID Scope = *getAtomicSyncScopeID(&I);
  IRBuilder<> Builder(&I);
  if (Target.hasMemoryOrdering()) {
    if (Ordering != AtomicOrdering::SequentiallyConsistent)
      return;
    Builder.CreateFence(Ordering, Scope);
    setOrdering(I, isa<StoreInst>(I) ? AtomicOrdering::Release
                                     : AtomicOrdering::Acquire);
    return;
  }
  if (isReleaseOrStronger(Ordering))
    Builder.CreateFence(Ordering, Scope);
  if (isAcquireOrStronger(Ordering) && !isa<StoreInst>(I))
    Builder.CreateFence(Ordering, Scope)->moveAfter(&I);
  setOrdering(I, AtomicOrdering::Monotonic);
}

void ptxfold::orderAtomics(Function &F, const SubtargetDesc &Target,
                           const TargetLowering &TLI) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!I.isAtomic() || isa<FenceInst>(I))
      continue;
    if (cannotRace(I))
      makePlain(I);
    else if (!isRelaxedInCUDA(I, TLI))
      placeFences(I, Target);
  }
}
