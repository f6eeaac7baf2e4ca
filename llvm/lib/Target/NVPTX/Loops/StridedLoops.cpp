//===- StridedLoops.cpp - Unroll small strided loops ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM leaves these loops, and ptxas would unroll them. In its copies a pointer
// costs four instructions an iteration, two of them moves. In ours it costs one
// IMAD.WIDE, and the strides become offsets:
//
//   for (i = lane; i < n; i += 32)    =>    for (...; i += 128)
//     use(p[i]);                              use(p[i]), ..., use(p[i + 96]);
//                                           and a remainder loop
//
// The loop must be small and innermost, with a signed 32-bit counter, a
// constant step and an unknown trip count. It must access global or generic
// memory, and have no convergent call, atomic, division or indexed local array.
//
//===----------------------------------------------------------------------===//

#include "Analysis/LoopBody.h"
#include "Analysis/RangeFacts.h"
#include "Analysis/UnrollPrediction.h"
#include "Loops/Unrolling.h"
#include "Support/MachineModel.h"
#include "Support/RewriteRemark.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace llvm::ptxfold;

static cl::opt<bool>
    ReunrollSums("ptxfold-reunroll-sums", cl::init(true),
                 cl::desc("Let ptxas unroll a strided sum of one load again"));

/// Whether ptxas copies a loop with \p I in it, and a remainder may be split
/// off.
static bool isCheapToCopy(const Instruction &I) {
  if (auto *Call = dyn_cast<CallBase>(&I))
    return isa<IntrinsicInst>(Call) && !Call->isConvergent() &&
           !Call->cannotDuplicate();
  return !I.isAtomic() && !I.isIntDivRem() &&
         I.getOpcode() != Instruction::FDiv;
}

/// ptxas unrolls nearly every small loop like this, and no unsigned one. With a
/// 64-bit index our copies would be no better than its own.
static bool isStrided(const Loop &L) {
  std::optional<InductionVariable> Counter = unrollableCounter(L);
  return Counter && Counter->Phi->getType()->isIntegerTy(32) &&
         L.getLatchCmpInst()->isSigned() && !hasKnownTripCount(L, *Counter) &&
         all_of(L.blocks(), [](const BasicBlock *BB) {
           return all_of(*BB, isCheapToCopy);
         });
}

/// A loop that only sums what it loads is as fast as its loads overlap, so
/// ptxas may copy our copies again.
static bool onlyWaitsForLoad(const Loop &L, const LoopBody &B,
                             const MachineModel &Model) {
  return L.getNumBlocks() == 1 && B.MostWaiting == 1 &&
         B.Work <= Model.BareSumWork &&
         none_of(*L.getHeader(),
                 [](const Instruction &I) { return I.mayWriteToMemory(); });
}

bool ptxfold::unrollStridedLoops(Function &F, const LoopAnalyses &Analyses,
                                 const MachineModel &Model) {
  if (!mayChooseUnrollFactors() || F.hasOptSize() ||
      !mayCountTrips(Analyses.LI))
    return false;
  const auto &[DT, LI, SE, Assumptions, TTI] = Analyses;
  SmallPtrSet<Loop *, 4> Closed;
  for (Loop *L : LI.getLoopsInPreorder()) {
    if (!isStrided(*L))
      continue;
    LoopBody B(*L);
    if (B.Size > Model.MaxStridedSize || !B.UsesWideAddresses ||
        B.IndexesLocalArray)
      continue;
    if (Loop *Nest = L->getOutermostLoop(); Closed.insert(Nest).second) {
      simplifyLoop(Nest, &DT, &LI, &SE, &Assumptions, /*MSSAU=*/nullptr,
                   /*PreserveLCSSA=*/false);
      formLCSSARecursively(*Nest, DT, &LI, &SE);
    }
    bool WantsMoreCopies = ReunrollSums && onlyWaitsForLoad(*L, B, Model);
    UnrollLoopOptions Options{};
    Options.Count = Model.UnrollFactor;
    Options.Runtime = Options.AllowExpensiveTripCount = true;
    // Short loops run only the remainder, so its loads should overlap too.
    Options.UnrollRemainder = B.LoadsOverlap;
    if (UnrollLoop(
            L, Options, &LI, &SE, &DT, &Assumptions, &TTI, /*ORE=*/nullptr,
            /*PreserveLCSSA=*/true) == LoopUnrollResult::PartiallyUnrolled) {
      if (!WantsMoreCopies)
        L->setLoopAlreadyUnrolled();
      remarkOnRewrite(*L->getLoopLatch()->getTerminator(), "strided-loop",
                      "loop is unrolled, so that its strides become offsets");
    }
  }
  return !Closed.empty();
}
