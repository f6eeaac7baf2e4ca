//===- ChooseArrays.cpp - Choose the loops that arrays need unrolled ------===//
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
// in local memory. The planner unrolls all the loops that an array needs or
// none of them, within a budget of registers and one of code. A function with
// no such array is left exactly as it was.
//
//===----------------------------------------------------------------------===//

#include "Analysis/LocalArrays.h"
#include "Loops/Chooser.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"
#include <map>

using namespace llvm;
using namespace llvm::ptxfold;

static cl::opt<unsigned> MaxGrowth(
    "ptxfold-unroll-budget", cl::init(8192),
    cl::desc("How many IR instructions a function may grow by to keep its "
             "arrays in registers"));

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
void LoopChooser::choosePromotedArrays() {
  LoopInfo &LI = Analyses.LI;
  ScalarEvolution &SE = Analyses.SE;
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
    if (Options.WeighPromoted)
      for (const Loop *L : Loops)
        append_range(Blocks, L->blocks());
    if (growthOf(With, LI, SE) <= MaxGrowth &&
        all_of(Loops, [&](Loop *L) { return mayUnroll(*L, Analyses.TTI); }) &&
        Budget.reserve(Registers, Blocks))
      Chosen = std::move(With);
  }
  for (const Loop *L : Chosen)
    UnrolledInFull[L] = SE.getSmallConstantMaxTripCount(L);
}
