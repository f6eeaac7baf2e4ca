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
#include "Addressing/Preheaders.h"
#include "Addressing/Remarks.h"
#include "Addressing/Rewriter.h"
#include "Addressing/Unrolling.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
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

/// No proof uses them, and inline assembly cannot share a pointer that they
/// might make poison.
static void dropPointerFlags(Function &F) {
  for (Instruction &I : instructions(F))
    if (isa<GetElementPtrInst>(I))
      I.dropPoisonGeneratingFlags();
}

bool ptxfold::planAddresses(Function &F, const LoopAnalyses &Analyses) {
  const auto &[DT, LI, SE, Assumptions, TTI] = Analyses;
  for (Loop *L : LI.getLoopsInPreorder())
    keepUnrollingAsWritten(*L);
  dropPointerFlags(F);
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
    return true;

  for (const Loop *L : LI.getLoopsInPreorder())
    simplifyLoopCounter(*L);
  deleteDeadCode(F);
  for (const Loop *L : LI.getLoopsInPreorder())
    fillPreheader(*L);
  return true;
}

PreservedAnalyses AddressPlannerPass::run(Function &F,
                                          FunctionAnalysisManager &Analyses) {
  LoopAnalyses Loops{Analyses.getResult<DominatorTreeAnalysis>(F),
                     Analyses.getResult<LoopAnalysis>(F),
                     Analyses.getResult<ScalarEvolutionAnalysis>(F),
                     Analyses.getResult<AssumptionAnalysis>(F),
                     Analyses.getResult<TargetIRAnalysis>(F)};
  // In the back end, guardWideDivisions has done this.
  narrowDivisions(F, Loops);
  planAddresses(F, Loops);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
