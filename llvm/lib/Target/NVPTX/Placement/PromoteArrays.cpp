//===- PromoteArrays.cpp - Unrolling that puts arrays in registers --------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's unroller weighs a loop by its size alone, and so leaves
//
//   float sum[8][8];
//   for (i < 8) for (j < 8) sum[i][j] += a[i] * b[j];
//
// in local memory. This pass unrolls all the loops that an array needs or none
// of them, within a budget of registers and one of code. A function with no
// such array is left exactly as it was.
//
//===----------------------------------------------------------------------===//

#include "Analysis/LocalArrays.h"
#include "Analysis/RegisterPressure.h"
#include "Placement/Placement.h"
#include "Support/ChangeRemarks.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"
#include <map>

using namespace llvm;
using namespace llvm::ptxfold;

static cl::opt<unsigned> MaxGrowth(
    "ptxfold-unroll-budget", cl::init(8192),
    cl::desc("How many IR instructions a function may grow by to keep its "
             "arrays in registers"));

static cl::opt<bool> WeighLoops(
    "ptxfold-weigh-promoted-loops", cl::init(true),
    cl::desc("Promote an array only if it fits beside the registers that its "
             "loops and their calls need"));

using LoopSet = SmallSetVector<Loop *, 8>;

/// A pragma that gives a count, or forbids unrolling, is obeyed.
static bool mayUnroll(const Loop &L, const TargetTransformInfo &TTI) {
  return !(hasUnrollTransformation(&L) & TM_Disable) &&
         !findOptionMDForLoop(&L, "llvm.loop.unroll.count") &&
         L.isSafeToClone() &&
         UnrollCostEstimator(&L, TTI, SmallPtrSet<const Value *, 1>(), 0)
             .canUnroll();
}

/// The instructions that unrolling \p Loops adds, before any of them fold.
static uint64_t growthOf(const LoopSet &Loops, const LoopInfo &LI,
                         ScalarEvolution &SE) {
  SmallPtrSet<const BasicBlock *, 32> Blocks;
  for (const Loop *L : Loops)
    Blocks.insert_range(L->blocks());
  uint64_t Growth = 0;
  for (const BasicBlock *BB : Blocks) {
    uint64_t Copies = 1;
    for (Loop *L = LI.getLoopFor(BB); L; L = L->getParentLoop())
      if (Loops.contains(L))
        Copies = SaturatingMultiply<uint64_t>(
            Copies, SE.getSmallConstantMaxTripCount(L));
    Growth = SaturatingMultiplyAdd<uint64_t>(Copies - 1, BB->size(), Growth);
  }
  return Growth;
}

/// The smallest arrays have the first claim on the budgets.
static LoopSet chooseLoops(Function &F, FunctionAnalysisManager &Analyses,
                           const MachineModel &Model) {
  auto &LI = Analyses.getResult<LoopAnalysis>(F);
  auto &SE = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  auto &TTI = Analyses.getResult<TargetIRAnalysis>(F);
  std::multimap<uint64_t, LoopSet> LoopsByRegisters;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Array = dyn_cast<AllocaInst>(&I);
        Array && Array->isStaticAlloca())
      if (ArrayUses Uses(*Array, LI, SE); Uses.Worst == Obstacle::Loops)
        LoopsByRegisters.emplace(Uses.Registers, std::move(Uses.Loops));

  LoopSet Chosen;
  RegisterBudget Budget(F, Model);
  for (const auto &[Registers, Loops] : LoopsByRegisters) {
    LoopSet With = Chosen;
    With.insert_range(Loops);
    SmallVector<BasicBlock *> Blocks;
    if (WeighLoops)
      for (const Loop *L : Loops)
        append_range(Blocks, L->blocks());
    if (growthOf(With, LI, SE) <= MaxGrowth &&
        all_of(Loops, [&](Loop *L) { return mayUnroll(*L, TTI); }) &&
        Budget.reserve(Registers, Blocks))
      Chosen = std::move(With);
  }
  return Chosen;
}

static void unrollInFull(const LoopSet &Loops, Function &F,
                         FunctionAnalysisManager &Analyses) {
  auto &LI = Analyses.getResult<LoopAnalysis>(F);
  auto &SE = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  auto &DT = Analyses.getResult<DominatorTreeAnalysis>(F);
  auto &AC = Analyses.getResult<AssumptionAnalysis>(F);

  // Inner loops go first: unrolling one deletes it, but no loop around it.
  SmallVector<std::pair<Loop *, unsigned>> Order;
  SmallVector<Loop *, 4> All = LI.getLoopsInPreorder();
  for (Loop *L : reverse(All))
    if (Loops.contains(L))
      Order.emplace_back(L, SE.getSmallConstantMaxTripCount(L));
  for (Loop *L : SmallVector<Loop *>(LI.begin(), LI.end()))
    simplifyLoop(L, &DT, &LI, &SE, &AC, nullptr, /*PreserveLCSSA=*/false);
  for (Loop *L : LI)
    formLCSSARecursively(*L, DT, &LI, &SE);

  for (auto [L, Budgeted] : Order) {
    UnrollLoopOptions Options{};
    Options.Count = SE.getSmallConstantMaxTripCount(L);
    if (Options.Count && Options.Count <= Budgeted)
      UnrollLoop(L, Options, &LI, &SE, &DT, &AC,
                 &Analyses.getResult<TargetIRAnalysis>(F),
                 &Analyses.getResult<OptimizationRemarkEmitterAnalysis>(F),
                 /*PreserveLCSSA=*/true);
  }
}

PreservedAnalyses PromoteArraysPass::run(Function &F,
                                         FunctionAnalysisManager &Analyses) {
  if (F.hasOptSize() || none_of(F.getEntryBlock(), IsaPred<AllocaInst>))
    return PreservedAnalyses::all();
  LoopSet Loops = chooseLoops(F, Analyses, Model);
  if (Loops.empty())
    return PreservedAnalyses::all();
  unrollInFull(Loops, F, Analyses);
  remarkOnChange(Name, F);
  Analyses.invalidate(F, PreservedAnalyses::none());

  FunctionPassManager Cleanup;
  Cleanup.addPass(InstCombinePass());
  Cleanup.addPass(SimplifyCFGPass());
  Cleanup.addPass(SROAPass(SROAOptions::ModifyCFG));
  Cleanup.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  Cleanup.addPass(InstCombinePass());
  Cleanup.run(F, Analyses);
  return PreservedAnalyses::none();
}
