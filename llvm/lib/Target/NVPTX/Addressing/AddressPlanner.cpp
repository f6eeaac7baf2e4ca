//===- AddressPlanner.cpp - The address passes ----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Runs the planner's steps in order.
//
//===----------------------------------------------------------------------===//

#include "Addressing/AddressPlanner.h"
#include "Addressing/Remarks.h"
#include "Addressing/Rewriter.h"
#include "Analysis/Liveness.h"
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

/// No proof uses them, and inline assembly cannot share a pointer that they
/// might make poison.
static void dropPointerFlags(Function &F) {
  for (Instruction &I : instructions(F))
    if (isa<GetElementPtrInst>(I))
      I.dropPoisonGeneratingFlags();
}

bool ptxfold::planAddresses(Function &F, const LoopAnalyses &Analyses) {
  const auto &[DT, LI, SE, Assumptions, TTI] = Analyses;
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
  return true;
}
