//===- VectorizeAccesses.cpp - Join neighbouring accesses -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's load and store vectorizer works out distances between addresses
// itself, and some of its rules are wrong where an index wraps. Here it is
// given only the distances that the decomposer proves. Accesses of one block
// whose polynomials differ by a constant are rewritten from one base, which it
// cannot look into:
//
//   load p[zext(x)]                     %b = strip.invariant.group(&p[zext(x)])
//   load p[zext(x +nuw 1)]        =>    load %b
//   load p[zext(x + 2)]                 load %b + 4
//                                       load p[zext(x + 2)]
//
// It may touch no other access. Alias analysis still sees through the base.
// When it is done, the accesses get their own addresses back, for the planner.
//
//===----------------------------------------------------------------------===//

#include "Addressing/Decomposer.h"
#include "Support/SpaceAliasAnalysis.h"
#include "Vectorize/Vectorize.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Vectorize/LoadStoreVectorizer.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

namespace {
/// Loads and stores of one block whose addresses differ by constants, in order.
using Group = SmallVector<const Address *, 4>;

/// An address that was made for the vectorizer, and the one that it replaced.
struct Replacement {
  WeakVH Temporary;
  WeakVH Original;
};
} // namespace

static bool isStackSlot(const Value *Pointer) {
  return isa<AllocaInst>(Pointer->stripPointerCasts());
}

bool ptxfold::hasOpaqueBase(const Instruction &Access) {
  const Value *Base = getLoadStorePointerOperand(&Access);
  while (isa<GEPOperator>(Base) &&
         cast<GEPOperator>(Base)->hasAllConstantIndices())
    Base = cast<GEPOperator>(Base)->getPointerOperand();
  return isStackSlot(Base) ||
         match(Base, m_Intrinsic<Intrinsic::strip_invariant_group>());
}

/// A wide access needs more alignment than its parts have, which only a stack
/// slot can be given.
static bool mayStartWideAccess(const Instruction &I) {
  return isa<LoadInst, StoreInst>(I) &&
         (getLoadStoreAlignment(&I).value() >
              I.getDataLayout()
                  .getTypeStoreSize(getLoadStoreType(&I))
                  .getKnownMinValue() ||
          isa<AllocaInst>(getUnderlyingObject(getLoadStorePointerOperand(&I))));
}

static SmallVector<Group, 0> findGroups(Decomposition &Found) {
  MapVector<std::tuple<BasicBlock *, unsigned, const Polynomial *>, Group> All;
  for (const Address &A : Found.Addresses)
    if (Instruction &I = A.Site.instruction(); isa<LoadInst, StoreInst>(I))
      All[{I.getParent(), A.Site.AddressSpace,
           Found.Table.variablePart(*A.Tree->Form)}]
          .push_back(&A);

  SmallVector<Group, 0> Groups;
  for (Group &Members : make_second_range(All))
    if (Members.size() > 1 && any_of(Members, [](const Address *A) {
          return mayStartWideAccess(A->Site.instruction());
        }))
      Groups.push_back(std::move(Members));
  return Groups;
}

/// The stack slot that \p Form is a constant offset from, if any. The
/// vectorizer must see a slot to raise its alignment.
static Value *stackSlotOf(const Polynomial &Form, Type *PointerTy) {
  if (Form.terms().size() != 1 || Form.terms()[0].Scale != 1 ||
      Form.terms()[0].Product.factors().size() != 1)
    return nullptr;
  Value *Root = Form.terms()[0].Product.factors()[0]->Opaque;
  return Root && Root->getType() == PointerTy && isStackSlot(Root) ? Root
                                                                   : nullptr;
}

/// The first access dominates the others, so its address is not poison there.
static void rewriteFromOneBase(const Group &Members,
                               SmallVectorImpl<Replacement> &Replacements) {
  const Address &First = *Members.front();
  Value *Pointer = *First.Site.Operand;
  IRBuilder<> Builder(&First.Site.instruction());
  Polynomial Origin = *First.Tree->Form;
  Value *Base = stackSlotOf(Origin, Pointer->getType());
  if (Base) {
    Origin = Origin.withConstant(0);
  } else {
    Base = Builder.CreateStripInvariantGroup(Pointer);
    Replacements.push_back({Base, Pointer});
  }

  Type *IndexTy =
      First.Site.instruction().getDataLayout().getIndexType(Pointer->getType());
  for (const Address *A : Members) {
    Builder.SetInsertPoint(&A->Site.instruction());
    Value *Temporary = Builder.CreatePtrAdd(
        Base, ConstantInt::getSigned(IndexTy,
                                     A->Tree->Form->minus(Origin).constant()));
    Replacements.push_back({Temporary, A->Site.Operand->get()});
    A->Site.Operand->set(Temporary);
  }
}

static void runVectorizer(Function &F, const TargetIRAnalysis &TransformInfo) {
  FunctionAnalysisManager Analyses;
  auto Register = [&](auto... Analysis) {
    (Analyses.registerPass([&] { return std::move(Analysis); }), ...);
  };
  AAManager Aliases;
  Aliases.registerFunctionAnalysis<SpaceAA>();
  Aliases.registerFunctionAnalysis<BasicAA>();
  Aliases.registerFunctionAnalysis<ScopedNoAliasAA>();
  Aliases.registerFunctionAnalysis<TypeBasedAA>();
  Register(std::move(Aliases), SpaceAA(), BasicAA(), ScopedNoAliasAA(),
           TypeBasedAA(), AssumptionAnalysis(), DominatorTreeAnalysis(),
           LoopAnalysis(), PassInstrumentationAnalysis(),
           ScalarEvolutionAnalysis(), TargetLibraryAnalysis(), TransformInfo);
  LoadStoreVectorizerPass().run(F, Analyses);
}

/// A wide load stands where the first of its parts stood, which may be before
/// the original address is computed. It then keeps the temporary one.
static void restoreAddresses(ArrayRef<Replacement> Replacements,
                             const DominatorTree &DT) {
  SmallVector<WeakTrackingVH> MaybeDead;
  for (const Replacement &Entry : reverse(Replacements)) {
    Value *Temporary = Entry.Temporary, *Original = Entry.Original;
    if (Temporary && Original)
      Temporary->replaceUsesWithIf(
          Original, [&](Use &U) { return DT.dominates(Original, U); });
    MaybeDead.append({Temporary, Original});
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(MaybeDead);
}

bool ptxfold::vectorizeAccesses(Function &F, const LoopAnalyses &Analyses,
                                const TargetIRAnalysis &TransformInfo) {
  SmallPtrSet<const BasicBlock *, 8> Blocks;
  for (const BasicBlock &BB : F)
    if (any_of(BB, mayStartWideAccess))
      Blocks.insert(&BB);
  if (Blocks.empty())
    return false;
  Decomposition Found;
  decomposeBlocks(Found, Blocks, Analyses.DT, Analyses.LI, Analyses.SE);
  SmallVector<Replacement> Replacements;
  for (const Group &Members : findGroups(Found))
    rewriteFromOneBase(Members, Replacements);
  if (Replacements.empty())
    return false;
  runVectorizer(F, TransformInfo);
  restoreAddresses(Replacements, Analyses.DT);
  return true;
}
