//===- FlattenBranches.cpp - Selects for the end of an else-if chain ------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM turns a branch into selects only if its two arms alone meet again, and
// ptxas predicates only one level of branches. A chain keeps a divergent branch
// in every trip, unless its last link goes:
//
//   if (a == b) { ++i; ++j; }          if (a == b) { ++i; ++j; }
//   else if (a < b) ++i;         =>    else { i += a < b; j += a >= b; }
//   else ++j;
//
// The arms must be short, and safe to run whichever way the branch goes. A
// select does not pass on the poison of the arm that it does not choose.
//
//===----------------------------------------------------------------------===//

#include "Loops/Loops.h"
#include "Support/MachineModel.h"
#include "Support/RewriteRemark.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// Whether only \p Fork leads to \p Arm, which goes on to one block.
static bool isArmOf(const BasicBlock &Arm, const BasicBlock &Fork) {
  return Arm.getSinglePredecessor() == &Fork && !Arm.hasAddressTaken() &&
         isa<BranchInst>(Arm.getTerminator()) && Arm.getSingleSuccessor();
}

static bool isCheapToSpeculate(const Instruction &I,
                               const TargetTransformInfo &TTI) {
  auto *Call = dyn_cast<CallBase>(&I);
  return !I.mayReadOrWriteMemory() && !(Call && Call->isConvergent()) &&
         isSafeToSpeculativelyExecute(&I) &&
         !TTI.isExpensiveToSpeculativelyExecute(&I);
}

static bool flatten(BasicBlock &Fork, const LoopAnalyses &Analyses,
                    const MachineModel &Model) {
  const auto &[DT, LI, SE, Assumptions, TTI] = Analyses;
  auto *Branch = dyn_cast<BranchInst>(Fork.getTerminator());
  if (!Branch || !Branch->isConditional())
    return false;
  // On each way, the last block before the join, and the join.
  BasicBlock *Last[2], *Joins[2];
  SmallVector<BasicBlock *, 2> Arms;
  for (unsigned Way : {0, 1}) {
    BasicBlock *Next = Branch->getSuccessor(Way);
    bool IsArm = isArmOf(*Next, Fork);
    Last[Way] = IsArm ? Next : &Fork;
    Joins[Way] = IsArm ? Next->getSingleSuccessor() : Next;
    if (IsArm)
      Arms.push_back(Next);
  }
  BasicBlock *Join = Joins[0];
  Loop *L = LI.getLoopFor(&Fork);
  if (Arms.empty() || Join != Joins[1] || LI.getLoopFor(Join) != L ||
      Join == L->getHeader() || !Join->hasNPredecessorsOrMore(3) ||
      L->isLoopInvariant(Branch->getCondition()))
    return false;

  unsigned Size = count_if(Join->phis(), [&](PHINode &Phi) {
    return Phi.getIncomingValueForBlock(Last[0]) !=
           Phi.getIncomingValueForBlock(Last[1]);
  });
  for (BasicBlock *Arm : Arms)
    for (Instruction &I : drop_end(*Arm))
      if (++Size > Model.MaxFlattenedSize || !isCheapToSpeculate(I, TTI))
        return false;
  if (Size > Model.MaxFlattenedSize)
    return false;

  remarkOnRewrite(*Branch, "flattened-branch",
                  "branch in a loop is replaced with selects");
  SE.forgetTopmostLoop(L);
  for (BasicBlock *Arm : Arms)
    hoistAllInstructionsInto(&Fork, Branch, Arm);
  IRBuilder<> Builder(Branch);
  for (PHINode &Phi : Join->phis()) {
    Value *IfTrue = Phi.removeIncomingValue(Last[0]);
    Value *IfFalse = Phi.removeIncomingValue(Last[1]);
    Phi.addIncoming(
        IfTrue == IfFalse
            ? IfTrue
            : Builder.CreateSelect(Branch->getCondition(), IfTrue, IfFalse),
        &Fork);
  }
  Builder.CreateBr(Join);
  Branch->eraseFromParent();
  // An arm dominates nothing, and Fork dominated it, so no dominator changes.
  for (BasicBlock *Arm : Arms) {
    DT.eraseNode(Arm);
    LI.removeBlock(Arm);
    Arm->eraseFromParent();
  }
  return true;
}

bool ptxfold::flattenBranches(const LoopAnalyses &Analyses,
                              const MachineModel &Model) {
  bool Changed = false;
  for (Loop *Outermost : Analyses.LI) {
    // Later blocks go first, so that a longer chain shrinks link by link.
    SmallVector<WeakVH> Blocks(Outermost->blocks());
    for (Value *BB : reverse(Blocks))
      Changed |= BB && flatten(*cast<BasicBlock>(BB), Analyses, Model);
  }
  return Changed;
}
