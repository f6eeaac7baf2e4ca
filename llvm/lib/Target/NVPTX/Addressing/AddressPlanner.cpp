//===- AddressPlanner.cpp - The address passes ----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Runs the planner's steps, under either pass manager.
//
//===----------------------------------------------------------------------===//

#include "Addressing/AddressPlanner.h"
#include "Addressing/LoopCounters.h"
#include "Addressing/NarrowDivisions.h"
#include "Addressing/Remarks.h"
#include "Addressing/Rewriter.h"
#include "Addressing/Unrolling.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/InitializePasses.h"
#include "llvm/Pass.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// Deletes the old address arithmetic, with the phis that only fed it.
static void deleteDeadCode(Function &F) {
  DenseSet<Instruction *> Live;
  SmallVector<Instruction *> Work;
  for (Instruction &I : instructions(F))
    if (I.isTerminator() || I.mayHaveSideEffects() || I.isEHPad())
      Work.push_back(&I);
  while (!Work.empty())
    if (Instruction *I = Work.pop_back_val(); Live.insert(I).second)
      for (Value *Operand : I->operand_values())
        if (auto *Definition = dyn_cast<Instruction>(Operand))
          Work.push_back(Definition);

  for (Instruction &I : instructions(F))
    if (!Live.contains(&I))
      Work.push_back(&I);
  for (Instruction *I : reverse(Work)) {
    salvageDebugInfo(*I);
    I->dropAllReferences();
  }
  for (Instruction *I : Work)
    I->eraseFromParent();
}

static void planAddresses(Function &F, const DominatorTree &DT,
                          const LoopInfo &LI, ScalarEvolution &SE) {
  narrowDivisions(DT, SE);
  for (Loop *L : LI.getLoopsInPreorder())
    keepUnrollingAsWritten(*L);
  Decomposition Found;
  decompose(Found, DT, LI, SE);
  RecipeBook Book(DT, LI);
  std::vector<Choice> Choices = chooseBases(Found, Book, DT, LI);
  OptimizationRemarkEmitter Emitter(&F, /*BFI=*/nullptr);
  for (auto [A, C] : zip_equal(Found.Addresses, Choices))
    remarkOn(A, C, Emitter);
  rewriteAddresses(Found.Addresses, Choices, Book, DT, LI);
  deleteDeadCode(F);
  if (LI.empty())
    return;

  for (const Loop *L : LI.getLoopsInPreorder())
    simplifyLoopCounter(*L);
  deleteDeadCode(F);
}

PreservedAnalyses AddressPlannerPass::run(Function &F,
                                          FunctionAnalysisManager &Analyses) {
  planAddresses(F, Analyses.getResult<DominatorTreeAnalysis>(F),
                Analyses.getResult<LoopAnalysis>(F),
                Analyses.getResult<ScalarEvolutionAnalysis>(F));
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

namespace {

struct AddressPlannerLegacyPass : FunctionPass {
  static inline char ID;

  AddressPlannerLegacyPass() : FunctionPass(ID) {
    initializeScalarEvolutionWrapperPassPass(*PassRegistry::getPassRegistry());
  }

  StringRef getPassName() const override { return "PTXFold address planner"; }

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.addRequired<DominatorTreeWrapperPass>();
    Usage.addRequired<LoopInfoWrapperPass>();
    Usage.addRequired<ScalarEvolutionWrapperPass>();
    Usage.setPreservesCFG();
  }

  bool runOnFunction(Function &F) override {
    if (skipFunction(F))
      return false;
    planAddresses(F, getAnalysis<DominatorTreeWrapperPass>().getDomTree(),
                  getAnalysis<LoopInfoWrapperPass>().getLoopInfo(),
                  getAnalysis<ScalarEvolutionWrapperPass>().getSE());
    return true;
  }
};

} // namespace

FunctionPass *ptxfold::createAddressPlannerLegacyPass() {
  return new AddressPlannerLegacyPass;
}
