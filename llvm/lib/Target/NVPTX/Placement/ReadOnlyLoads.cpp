//===- ReadOnlyLoads.cpp - Loads of memory that stays constant ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM uses ld.global.nc, which ptxas may move past any store, for a kernel's
// own __restrict__ parameters. This pass does so for local variables and the
// parameters of inlined functions, which survive as alias scopes:
//
//   load float, ptr addrspace(1) %a, !alias.scope !0   =>   ld.global.nc.f32
//   store float %v, ptr addrspace(1) %c, !noalias !0
//
// The rule `unwritten-in-scope`: nothing writes a load's location while the
// kernel runs if:
//
//   1. The kernel synchronizes only within its block. It has no fence, call or
//      assembly that touches memory, and learns nothing from a volatile or
//      atomic access to global memory. A write from outside the kernel would
//      then be a data race.
//   2. For each write that may reach global memory, a scope says that it and
//      the load do not overlap. Either may be the restricted one.
//   3. A thread enters that scope once, so it speaks of all their executions.
//   4. Every barrier is inside the scope, or all come after it. In the first
//      case nothing orders one thread's exit before another's entry, so the
//      promise covers the other threads' writes. In the second, these would be
//      data races.
//   5. The two addresses have no source in common. Threads do pass values to
//      each other through two restricted pointers into one array.
//
//===----------------------------------------------------------------------===//

#include "Analysis/AssemblyText.h"
#include "Analysis/Origin.h"
#include "Analysis/PointerSources.h"
#include "Placement/Placement.h"
#include "Support/AddressSpaces.h"
#include "Support/RewriteRemark.h"
#include "Support/Signature.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::ptxfold;

using ScopeSet = SmallPtrSet<const Metadata *, 8>;

namespace {
/// What the rest of the kernel means to a load.
struct Effects {
  /// Returns false if \p I breaks condition 1.
  bool add(const Instruction &I);
  bool addCall(const CallBase &Call);

  /// Each write that may reach global memory, with its address.
  SmallVector<std::pair<const Instruction *, const Value *>> Writes;
  /// Whatever may order the accesses of two threads of a block.
  SmallVector<const Instruction *> Barriers;
};
} // namespace

bool Effects::addCall(const CallBase &Call) {
  if (auto *Block = dyn_cast<MemIntrinsic>(&Call)) {
    if (mayPointToGlobalMemory(*Block->getRawDest()))
      Writes.emplace_back(Block, Block->getRawDest());
    return !Block->isVolatile();
  }
  if (auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand()))
    return !Assembly->hasSideEffects() && Call.doesNotAccessMemory() &&
           isNoModRef(memoryEffectsOf(*Assembly));
  auto *Known = dyn_cast<IntrinsicInst>(&Call);
  if (!Known)
    return Call.doesNotAccessMemory() && !Call.mayHaveSideEffects();
  if (Known->getIntrinsicID() == Intrinsic::nvvm_bar_warp_sync ||
      Known->getCalledFunction()->getName().starts_with(
          "llvm.nvvm.barrier.cta.")) {
    Barriers.push_back(Known);
    return true;
  }
  // Shuffles and votes access only such memory, and order no accesses.
  return Known->isAssumeLikeIntrinsic() ||
         Known->onlyAccessesInaccessibleMemory();
}

bool Effects::add(const Instruction &I) {
  if (auto *Call = dyn_cast<CallBase>(&I))
    return addCall(*Call);
  if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
    return !I.mayReadOrWriteMemory();
  const Value *Address = I.getOperand(isa<StoreInst>(I));
  bool Signals = I.isVolatile() || I.isAtomic();
  if (!mayPointToGlobalMemory(*Address)) {
    if (!Signals)
      return true;
    Barriers.push_back(&I);
    // Another block of the cluster may be at the other end.
    return Address->getType()->getPointerAddressSpace() == Space::Shared;
  }
  if (!isa<LoadInst>(I))
    Writes.emplace_back(&I, Address);
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  return !Signals || (Update && Update->use_empty() &&
                      Update->getOrdering() == AtomicOrdering::Monotonic);
}

static ArrayRef<MDOperand> scopesOf(const Instruction &I, unsigned Kind) {
  const MDNode *List = I.getMetadata(Kind);
  return List ? List->operands() : ArrayRef<MDOperand>();
}

/// The scopes that meet condition 3.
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

namespace {
/// The code from which a thread may go on to some instructions.
class Earlier {
public:
  explicit Earlier(ArrayRef<const Instruction *> Targets) {
    for (const Instruction *I : Targets) {
      const Instruction *&Known = Last[I->getParent()];
      if (!Known || Known->comesBefore(I))
        Known = I;
      Whole.insert_range(predecessors(I->getParent()));
    }
    for (size_t N = 0; N != Whole.size(); ++N)
      Whole.insert_range(predecessors(Whole[N]));
  }

  bool contains(const Instruction *I) const {
    const Instruction *Target = Last.lookup(I->getParent());
    return Whole.contains(I->getParent()) || (Target && I->comesBefore(Target));
  }

private:
  SmallSetVector<const BasicBlock *, 16> Whole;
  DenseMap<const BasicBlock *, const Instruction *> Last;
};
} // namespace

/// Keeps the \p Scopes that meet condition 4. A barrier is inside a scope if it
/// comes after the entry, and before an access that names the scope.
static void keepScopesAround(ArrayRef<const Instruction *> Barriers,
                             const Function &F, ScopeSet &Scopes) {
  DenseMap<const Metadata *, SmallVector<const Instruction *>> Entries, Uses;
  for (const Instruction &I : instructions(F)) {
    if (auto *Entry = dyn_cast<NoAliasScopeDeclInst>(&I))
      for (const Metadata *Scope : Entry->getScopeList()->operands())
        Entries[Scope].push_back(&I);
    for (unsigned Kind : {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias})
      for (const Metadata *Scope : scopesOf(I, Kind))
        Uses[Scope].push_back(&I);
  }
  Scopes.remove_if([&](const Metadata *Scope) {
    auto CountBefore = [&](ArrayRef<const Instruction *> Targets) -> size_t {
      return count_if(Barriers, [Code = Earlier(Targets)](const auto *Barrier) {
        return Code.contains(Barrier);
      });
    };
    size_t Inside = CountBefore(Uses[Scope]);
    return CountBefore(Entries[Scope]) || (Inside && Inside != Barriers.size());
  });
}

/// The scopes that an access is in, and those that it is apart from.
using Facts = std::pair<MDNode *, MDNode *>;

static bool mayOverlap(Facts A, Facts B) {
  return ScopedNoAliasAAResult::mayAliasInScopes(A.first, B.second) &&
         ScopedNoAliasAAResult::mayAliasInScopes(B.first, A.second);
}

/// What the \p Lasting scopes say of \p I.
static Facts factsOf(const Instruction &I, const ScopeSet &Lasting) {
  SmallVector<Metadata *> Apart;
  for (Metadata *Scope : scopesOf(I, LLVMContext::MD_noalias))
    if (Lasting.contains(Scope))
      Apart.push_back(Scope);
  return {I.getMetadata(LLVMContext::MD_alias_scope),
          MDNode::get(I.getContext(), Apart)};
}

bool ptxfold::markReadOnlyLoads(Function &F) {
  Effects Kernel;
  if (!isKernel(F) ||
      !Intrinsic::getDeclarationIfExists(
          F.getParent(), Intrinsic::experimental_noalias_scope_decl) ||
      !all_of(instructions(F), [&](Instruction &I) { return Kernel.add(I); }))
    return false;
  ScopeSet Lasting = scopesEnteredOnce(F);
  if (!Kernel.Barriers.empty())
    keepScopesAround(Kernel.Barriers, F, Lasting);
  if (Lasting.empty())
    return false;

  PointerSources Sources;
  SmallSetVector<Facts, 4> WriteFacts;
  SmallSetVector<const Value *, 4> WriteSources;
  for (auto [Write, Address] : Kernel.Writes) {
    WriteFacts.insert(factsOf(*Write, Lasting));
    WriteSources.insert_range(Sources.of(Address));
  }
  auto IsUnwritten = [&](const LoadInst &Load) {
    Facts Read = factsOf(Load, Lasting);
    return none_of(WriteFacts,
                   [&](Facts Write) { return mayOverlap(Read, Write); }) &&
           none_of(WriteSources, [&](const Value *Source) {
             return Sources.mayShare(Source, Load.getPointerOperand());
           });
  };

  bool Changed = false;
  for (Instruction &I : instructions(F))
    if (auto *Load = dyn_cast<LoadInst>(&I);
        Load && Load->getPointerAddressSpace() == Space::Global &&
        !Load->hasMetadata(LLVMContext::MD_invariant_load) &&
        IsUnwritten(*Load)) {
      remarkOnRewrite(I, "unwritten-in-scope", "load is read-only");
      Load->setMetadata(LLVMContext::MD_invariant_load,
                        MDNode::get(F.getContext(), {}));
      Changed = true;
    }
  return Changed;
}
