//===- GuardedRepeats.cpp - Share work under one condition ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Two inlined copies of a function with a branch in it are never merged, since
// neither arm dominates the other:
//
//   if (c) a = x / y;   ...   if (c) b = x / y;   =>   ... if (c) b = a;
//
// Both arms must be entered only by the same edge of a branch on one value, and
// the first branch must dominate the second. Every path from the definition of
// c, x or y to the second arm then passes through the first. Only slow and pure
// operations are shared, because the result takes a register meanwhile.
//
//===----------------------------------------------------------------------===//

#include "CodeMotion/CodeMotion.h"
#include "Support/RewriteRemark.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// The most pairs of operands that are compared for one operation.
static constexpr unsigned MaxComparisons = 512;

static bool isSlow(const Instruction &I) {
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return Call->getIntrinsicID() == Intrinsic::sqrt;
  if (I.isIntDivRem())
    return !isa<Constant>(I.getOperand(1));
  return is_contained({Instruction::FDiv, Instruction::FRem}, I.getOpcode());
}

/// Whether the result of \p I depends on nothing but its operands.
static bool isPure(const Instruction &I) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst>(I) ||
         (Call && Call->hasFnAttr(Attribute::Speculatable) &&
          Call->doesNotAccessMemory() && !Call->isConvergent());
}

namespace {
/// Compares values of the arm First with those of the arm Second.
struct Comparer {
  bool areEqual(const Value *A, const Value *B) {
    auto *I = dyn_cast<Instruction>(A), *J = dyn_cast<Instruction>(B);
    if (A == B)
      return true;
    if (!I || !J || !Left || I->getParent() != First ||
        J->getParent() != Second || !isPure(*I) || !I->isSameOperationAs(J) ||
        !I->hasSameSubclassOptionalData(J) ||
        I->getMetadata(LLVMContext::MD_fpmath) !=
            J->getMetadata(LLVMContext::MD_fpmath))
      return false;
    --Left;
    return equal(
        I->operand_values(), J->operand_values(),
        [&](const Value *X, const Value *Y) { return areEqual(X, Y); });
  }

  const BasicBlock *First, *Second;
  unsigned Left = MaxComparisons;
};
} // namespace

static bool shareWith(BasicBlock &First, BasicBlock &Second) {
  SmallVector<std::pair<Instruction *, Instruction *>> Repeats;
  for (Instruction &Repeat : make_filter_range(Second, isSlow)) {
    Comparer Compare{&First, &Second};
    for (Instruction &Original : make_filter_range(First, isSlow))
      if (Compare.areEqual(&Original, &Repeat)) {
        Repeats.emplace_back(&Original, &Repeat);
        break;
      }
  }

  SmallVector<WeakTrackingVH> Dead;
  for (auto [Original, Repeat] : Repeats) {
    remarkOnRewrite(*Repeat, "guarded-repeat",
                    "result is taken from an earlier branch on this condition");
    // No path that passes the first arm by reaches the second.
    SSAUpdater Updater;
    Updater.Initialize(Original->getType(), "");
    Updater.AddAvailableValue(First.getSinglePredecessor(),
                              PoisonValue::get(Original->getType()));
    Updater.AddAvailableValue(&First, Original);
    Repeat->replaceAllUsesWith(Updater.GetValueInMiddleOfBlock(&Second));
    Dead.emplace_back(Repeat);
  }
  RecursivelyDeleteTriviallyDeadInstructions(Dead);
  return !Repeats.empty();
}

bool ptxfold::shareGuardedRepeats(Function &F) {
  // The first arm with a slow operation, for each value of each condition.
  SmallDenseMap<std::pair<Value *, unsigned>, BasicBlock *> FirstArm;
  std::optional<DominatorTree> DT;
  bool Changed = false;
  for (BasicBlock &Arm : F) {
    BasicBlock *Head = Arm.getSinglePredecessor();
    auto *Branch = Head ? dyn_cast<BranchInst>(Head->getTerminator()) : nullptr;
    if (!Branch || !Branch->isConditional() || none_of(Arm, isSlow))
      continue;
    auto [Entry, IsNew] = FirstArm.try_emplace(
        {Branch->getCondition(), Branch->getSuccessor(1) == &Arm}, &Arm);
    if (IsNew)
      continue;
    if (!DT)
      DT.emplace(F);
    if (DT->isReachableFromEntry(Head) &&
        DT->dominates(Entry->second->getSinglePredecessor(), Head))
      Changed |= shareWith(*Entry->second, Arm);
  }
  return Changed;
}
