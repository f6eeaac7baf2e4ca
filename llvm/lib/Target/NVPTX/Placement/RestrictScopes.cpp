//===- RestrictScopes.cpp - Restricted local variables --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxfold-nvcc marks where a __restrict__ variable gets its value, and where
// its block ends. The markers wait until the calls between them are inlined,
// and then become what the inliner makes of a restricted parameter:
//
//   %x = launder(%p)
//   call @__ptxfold_restrict(%x, 7)         noalias.scope.decl(!0)
//   load %x                           =>    load %p, !alias.scope !0
//   store %q                                store %q, !noalias !0
//   call @__ptxfold_restrict_end(7)
//
// The rule `restricted-local`: while the block runs, memory that is written and
// is accessed through the variable is accessed through nothing else. So two
// accesses do not conflict if:
//
//   1. Every path to each passes the first marker, and no end after it.
//   2. One's address is an offset from %x on every path. It is then from the
//      latest execution of the marker, which starts a new scope.
//   3. The other's has no source in common with %x, and so is not based on it.
//
// Calls and ordered atomics get no scope, so no access moves across a barrier.
//
//===----------------------------------------------------------------------===//

#include "Analysis/PointerSources.h"
#include "Placement/Placement.h"
#include "Support/RewriteRemark.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::ptxfold;

static constexpr StringLiteral StartName = "__ptxfold_restrict";
static constexpr StringLiteral EndName = "__ptxfold_restrict_end";

static CallInst *asMarker(Instruction &I, StringRef Name) {
  auto *Call = dyn_cast<CallInst>(&I);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->getName() == Name && Call->getType()->isVoidTy() &&
                 Call->arg_size() == (Name == StartName ? 2 : 1)
             ? Call
             : nullptr;
}

static SmallVector<CallInst *> findMarkers(Function &F, StringRef Name) {
  SmallVector<CallInst *> Markers;
  if (F.getParent()->getFunction(Name))
    for (Instruction &I : instructions(F))
      if (CallInst *Marker = asMarker(I, Name))
        Markers.push_back(Marker);
  return Markers;
}

static bool isLaunder(const Value *V) {
  auto *Call = dyn_cast<IntrinsicInst>(V);
  return Call && Call->getIntrinsicID() == Intrinsic::launder_invariant_group;
}

/// The markers of two variables may have been merged, with a phi for a number.
static bool mayEnd(Instruction &I, const CallInst &Start) {
  CallInst *End = asMarker(I, EndName);
  if (!End)
    return false;
  Value *Ours = Start.getArgOperand(1), *Theirs = End->getArgOperand(0);
  return Ours == Theirs || !isa<ConstantInt>(Ours) || !isa<ConstantInt>(Theirs);
}

/// The instructions that meet condition 1.
static SmallVector<Instruction *> findRegion(CallInst &Start) {
  SmallVector<Instruction *> Region;
  // These are the blocks whose end may be in the scope.
  SmallSetVector<BasicBlock *, 16> Open;
  SmallSetVector<BasicBlock *, 16> Entered;
  auto AddFrom = [&](Instruction &First) {
    for (Instruction *I = &First; I; I = I->getNextNode()) {
      if (mayEnd(*I, Start))
        return;
      Region.push_back(I);
    }
    Open.insert(First.getParent());
    for (BasicBlock *Next : successors(First.getParent()))
      if (Next != Start.getParent())
        Entered.insert(Next);
  };
  AddFrom(*Start.getNextNode());
  for (size_t N = 0; N != Entered.size(); ++N)
    AddFrom(Entered[N]->front());

  SmallSetVector<BasicBlock *, 16> Bypassed;
  for (BasicBlock *BB : Entered)
    if (!all_of(predecessors(BB),
                [&](BasicBlock *From) { return Open.contains(From); }))
      Bypassed.insert(BB);
  for (size_t N = 0; N != Bypassed.size(); ++N)
    for (BasicBlock *Next : successors(Bypassed[N]))
      if (Entered.contains(Next))
        Bypassed.insert(Next);
  erase_if(Region,
           [&](Instruction *I) { return Bypassed.contains(I->getParent()); });
  return Region;
}

/// Condition 2.
static bool isOffsetFrom(const Value *Address, const Value *Base) {
  SmallSetVector<const Value *, 8> Pointers;
  Pointers.insert(Address);
  for (size_t N = 0; N != Pointers.size(); ++N) {
    const Value *V = Pointers[N];
    if (V == Base)
      continue;
    if (!isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(V) &&
        !isLaunder(V))
      return false;
    if (isLaunder(V))
      Pointers.insert(cast<CallInst>(V)->getArgOperand(0));
    else
      for (const Value *From : cast<User>(V)->operand_values())
        if (From->getType()->isPointerTy())
          Pointers.insert(From);
  }
  return true;
}

/// Everything that \p I accesses, or nothing if it may synchronize.
static SmallVector<Value *, 2> addressesOf(Instruction &I) {
  auto IfRelaxed = [](Value *Address, AtomicOrdering Ordering) {
    return SmallVector<Value *, 2>(!isStrongerThanMonotonic(Ordering), Address);
  };
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return IfRelaxed(Load->getPointerOperand(), Load->getOrdering());
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return IfRelaxed(Store->getPointerOperand(), Store->getOrdering());
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return IfRelaxed(Update->getPointerOperand(), Update->getOrdering());
  if (auto *Copy = dyn_cast<MemTransferInst>(&I))
    return {Copy->getRawDest(), Copy->getRawSource()};
  if (auto *Fill = dyn_cast<MemSetInst>(&I))
    return {Fill->getRawDest()};
  return {};
}

/// The two sides of a copy can have different scopes only as two instructions.
/// InstCombine splits the copies of up to eight bytes, and this one of a
/// float4.
static void splitCopies(CallInst &Start) {
  for (Instruction *I : findRegion(Start)) {
    auto *Copy = dyn_cast<MemCpyInst>(I);
    if (!Copy || Copy->isVolatile() || Copy->getLengthInBytes() != 16 ||
        Copy->getDestAlign().valueOrOne() < 16 ||
        Copy->getSourceAlign().valueOrOne() < 16 ||
        none_of(addressesOf(*Copy), [&](const Value *Address) {
          return isOffsetFrom(Address, Start.getArgOperand(0));
        }))
      continue;
    IRBuilder<> Builder(Copy);
    auto *Load =
        Builder.CreateAlignedLoad(FixedVectorType::get(Builder.getInt32Ty(), 4),
                                  Copy->getRawSource(), Align(16));
    auto *Store =
        Builder.CreateAlignedStore(Load, Copy->getRawDest(), Align(16));
    for (Instruction *Half : std::array<Instruction *, 2>{Load, Store})
      Half->copyMetadata(
          *Copy, {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias});
    Copy->eraseFromParent();
  }
}

static void makeScope(CallInst &Start, PointerSources &Sources) {
  Value *Pointer = Start.getArgOperand(0);
  SmallVector<Instruction *> Through, Apart;
  for (Instruction *I : findRegion(Start)) {
    SmallVector<Value *, 2> Addresses = addressesOf(*I);
    if (Addresses.empty())
      continue;
    if (all_of(Addresses, [&](Value *A) { return isOffsetFrom(A, Pointer); }))
      Through.push_back(I);
    else if (none_of(Addresses,
                     [&](Value *A) { return Sources.mayShare(A, Pointer); }))
      Apart.push_back(I);
  }
  if (Through.empty() || Apart.empty())
    return;

  remarkOnRewrite(Start, "restricted-local",
                  "accesses through this variable overlap no others");
  MDBuilder Nodes(Start.getContext());
  MDNode *Scope = MDNode::get(
      Start.getContext(),
      Nodes.createAnonymousAliasScope(Nodes.createAnonymousAliasScopeDomain()));
  IRBuilder<>(&Start).CreateNoAliasScopeDeclaration(Scope);
  auto Add = [&](ArrayRef<Instruction *> Accesses, unsigned Kind) {
    for (Instruction *I : Accesses)
      I->setMetadata(Kind, MDNode::concatenate(I->getMetadata(Kind), Scope));
  };
  Add(Through, LLVMContext::MD_alias_scope);
  Add(Apart, LLVMContext::MD_noalias);
}

bool ptxfold::makeRestrictScopes(Function &F, function_ref<void()> Promote) {
  if (findMarkers(F, StartName).empty() && findMarkers(F, EndName).empty())
    return false;
  // Inlined calls leave pointers in the variables that they took by reference.
  Promote();
  SmallVector<CallInst *> Markers = findMarkers(F, StartName);
  // Without its copy, a variable cannot be told from its initial value.
  SmallVector<CallInst *> Starts(make_filter_range(
      Markers, [](CallInst *M) { return isLaunder(M->getArgOperand(0)); }));
  for (CallInst *Start : Starts)
    splitCopies(*Start);
  PointerSources Sources;
  SmallSetVector<CallInst *, 8> Copies;
  for (CallInst *Start : Starts) {
    makeScope(*Start, Sources);
    Copies.insert(cast<CallInst>(Start->getArgOperand(0)));
  }

  append_range(Markers, findMarkers(F, EndName));
  for (CallInst *Marker : Markers)
    Marker->eraseFromParent();
  for (CallInst *Copy : Copies) {
    Copy->replaceAllUsesWith(Copy->getArgOperand(0));
    Copy->eraseFromParent();
  }
  return true;
}
