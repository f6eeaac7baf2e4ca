//===- ReadOnlyLoads.cpp - Loads of memory that stays constant ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM uses ld.global.nc, which ptxas may move past any store, for a kernel's
// own __restrict__ parameters. This pass does so for those of an inlined
// function, which survive as alias scopes:
//
//   load float, ptr addrspace(1) %a, !alias.scope !0   =>   ld.global.nc.f32
//   store float %v, ptr addrspace(1) %c, !noalias !0
//
// Nothing may write the location while the kernel runs, which holds if:
//
//   1. Every store that may reach global memory is outside the load's scope.
//   2. The scope is entered once, so that it speaks of all those stores.
//   3. The kernel has no barrier, fence, call, volatile access or atomic. A
//      write by another thread would then be a data race.
//
//===----------------------------------------------------------------------===//

#include "Placement/Placement.h"
#include "Support/AddressSpaces.h"
#include "Support/Signature.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace llvm::ptxfold;

static cl::opt<bool>
    Enabled("ptxfold-scoped-read-only", cl::init(true),
            cl::desc("Use ld.global.nc for the __restrict__ parameters of "
                     "inlined functions"));

using ScopeSet = SmallPtrSet<const Metadata *, 8>;

static ScopeSet scopesEnteredOnce(const Function &F) {
  ScopeSet Once, Again;
  for (auto Blocks = scc_begin(&F); !Blocks.isAtEnd(); ++Blocks)
    for (const BasicBlock *BB : *Blocks)
      for (const Instruction &I : *BB)
        if (auto *Entry = dyn_cast<NoAliasScopeDeclInst>(&I))
          for (const Metadata *Scope : Entry->getScopeList()->operands())
            if (!Once.insert(Scope).second || Blocks.hasCycle())
              Again.insert(Scope);
  Once.remove_if([&](const Metadata *Scope) { return Again.contains(Scope); });
  return Once;
}

static bool lists(const Instruction &I, unsigned Kind, const Metadata *Scope) {
  const MDNode *List = I.getMetadata(Kind);
  return List && is_contained(List->operands(), Scope);
}

static bool maySynchronize(const Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return I.isVolatile() || I.isAtomic();
  auto *Known = dyn_cast<IntrinsicInst>(Call);
  return !(Known && Known->isAssumeLikeIntrinsic()) &&
         (Call->mayHaveSideEffects() || Call->mayReadFromMemory());
}

/// Whether \p Load is based on the pointer of one of \p Scopes, and on no other
/// pointer of the same function.
static bool isWithin(const LoadInst &Load, const ScopeSet &Scopes) {
  const MDNode *List = Load.getMetadata(LLVMContext::MD_alias_scope);
  return List && any_of(List->operands(), [&](const Metadata *Scope) {
           auto DomainOf = [](const Metadata *Of) {
             return cast<MDNode>(Of)->getOperand(1).get();
           };
           return all_of(List->operands(), [&](const Metadata *Other) {
             return DomainOf(Other) != DomainOf(Scope) ||
                    Scopes.contains(Other);
           });
         });
}

bool ptxfold::markReadOnlyLoads(Function &F) {
  if (!Enabled || !isKernel(F) ||
      !Intrinsic::getDeclarationIfExists(
          F.getParent(), Intrinsic::experimental_noalias_scope_decl) ||
      any_of(instructions(F), maySynchronize))
    return false;

  ScopeSet Unwritten = scopesEnteredOnce(F);
  for (const Instruction &I : instructions(F))
    if (auto *Store = dyn_cast<StoreInst>(&I);
        Store &&
        spacesMayOverlap(Store->getPointerAddressSpace(), Space::Global))
      Unwritten.remove_if([&](const Metadata *Scope) {
        return !lists(I, LLVMContext::MD_noalias, Scope);
      });

  bool Changed = false;
  for (Instruction &I : instructions(F))
    if (auto *Load = dyn_cast<LoadInst>(&I);
        Load && Load->getPointerAddressSpace() == Space::Global &&
        isWithin(*Load, Unwritten)) {
      Load->setMetadata(LLVMContext::MD_invariant_load,
                        MDNode::get(F.getContext(), {}));
      Changed = true;
    }
  return Changed;
}
