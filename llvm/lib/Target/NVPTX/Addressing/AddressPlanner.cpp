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
#include "Addressing/PlanPrinter.h"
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
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::ptxfold;

static cl::opt<bool> PrintAddresses(
    "ptxfold-print-addresses", cl::Hidden,
    cl::desc("Print the polynomial, candidates and costs of each address"));

/// No proof uses them, and inline assembly cannot share a pointer that they
/// might make poison.
static void dropPointerFlags(Function &F) {
  for (Instruction &I : instructions(F))
    if (isa<GetElementPtrInst>(I))
      I.dropPoisonGeneratingFlags();
}

bool ptxfold::planAddresses(Function &F, const LoopAnalyses &Analyses,
                            const MachineModel &Model) {
  const auto &[DT, LI, SE, Assumptions, TTI] = Analyses;
  dropPointerFlags(F);
  Decomposition Found;
  decompose(Found, DT, LI, SE);
  RecipeBook Book(DT, LI);
  Plan Chosen = chooseBases(Found, Book, Analyses, Model, PrintAddresses);
  if (PrintAddresses)
    printPlan(F, Found.Addresses, Chosen, errs());
  OptimizationRemarkEmitter Emitter(&F, /*BFI=*/nullptr);
  for (auto [A, C] : zip_equal(Found.Addresses, Chosen.Choices))
    remarkOn(A, C, Emitter);
  rewriteAddresses(Found.Addresses, Chosen.Choices, Book, DT, LI);
  deleteDeadCode(F);
  return true;
}
