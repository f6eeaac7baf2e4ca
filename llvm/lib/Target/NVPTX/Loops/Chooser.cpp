//===- Chooser.cpp - Choose a plan for each loop --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most loops wait for memory, so most plans put more loads in flight. Three
// parties could make the copies:
//
//   LLVM's unroller    takes a small loop whose trips are cheap to count
//   this planner       takes strided loops, and those that cannot be counted
//   ptxas              takes any small counted loop that is not marked
//
//===----------------------------------------------------------------------===//

#include "Loops/Chooser.h"
#include "Analysis/Uniformity.h"
#include "Support/MachineModel.h"
#include "Support/Signature.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::ptxfold;

LoopChooser::LoopChooser(LoopStage Stage, Function &F,
                         const LoopAnalyses &Analyses,
                         const MachineModel &Model, const LoopOptions &Options)
    : Stage(Stage), F(F), Analyses(Analyses), Model(Model), Options(Options) {
  if (Stage == LoopStage::Arrays)
    choosePromotedArrays();
}

LoopPlan LoopChooser::choose(const LoopSummary &S, unsigned Versions) {
  switch (Stage) {
  case LoopStage::Arrays:
    // Unrolling an inner loop can change what is known of the count.
    if (unsigned Trips = Analyses.SE.getSmallConstantMaxTripCount(&S.L);
        Trips && Trips <= UnrolledInFull.at(&S.L))
      return {LoopPlan::InFull, Trips};
    return {};
  case LoopStage::BeforeUnroller:
    return beforeUnroller(S, Versions);
  case LoopStage::AfterUnroller:
    return afterUnroller(S);
  case LoopStage::Overlap:
    return forOverlap(S);
  }
  llvm_unreachable("unknown stage");
}

/// The first branch in \p L that could be made before it.
static BranchInst *findOption(const Loop &L) {
  for (BasicBlock *BB : L.blocks())
    if (auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
        Branch && Branch->isConditional() && BB != L.getLoopLatch() &&
        !isa<Constant>(Branch->getCondition()) &&
        L.isLoopInvariant(Branch->getCondition()) &&
        looksUniform(Branch->getCondition(), /*ThroughLoads=*/true))
      return Branch;
  return nullptr;
}

static unsigned sizeOf(const Loop &L) {
  unsigned Size = 0;
  for (const BasicBlock *BB : L.blocks())
    Size += BB->size();
  return Size;
}

static bool hasInnerCycle(const Loop &L, const LoopInfo &LI) {
  LoopBlocksRPO Order(const_cast<Loop *>(&L));
  Order.perform(&LI);
  return containsIrreducibleCFG<const BasicBlock *>(Order, LI);
}

/// Whether more copies would put more loads in flight. ptxas starts no later
/// load before one of the features tested here.
static bool waitsForLoads(const LoopSummary &S, const MachineModel &Model) {
  using Has = LoopSummary;
  return S.LoadsOverlap && S.Size <= Model.MaxGuardedSize &&
         !S.hasAnyOf(Has::Calls | Has::Ordering | Has::SlowDivisions |
                     Has::LocalIndices);
}

/// LLVM limits the number of copies, but a long loop that only sums global
/// memory runs as fast as its loads overlap. Returns 0 for any other loop.
unsigned LoopChooser::copiesOfLongSum(const LoopSummary &S) {
  using Has = LoopSummary;
  if (S.L.getNumBlocks() != 1 || sizeOf(S.L) > Model.MaxWaitingSize ||
      hasUnrollTransformation(&S.L) != TM_Unspecified ||
      S.hasAnyOf(Has::Calls | Has::Assembly | Has::Divisions | Has::Writes))
    return 0;
  uint64_t Bytes = S.streamedBytes(Analyses.SE);
  unsigned Copies = Bytes ? bit_floor(Model.BytesInFlight / Bytes) : 0;
  unsigned Trips = Analyses.SE.getSmallConstantTripCount(&S.L);
  return Copies > Model.UsualCopies && Trips >= Copies * Model.MinDeepTrips &&
                 Trips % Copies == 0
             ? Copies
             : 0;
}

LoopPlan LoopChooser::beforeUnroller(const LoopSummary &S, unsigned Versions) {
  const Loop &L = S.L;
  // A pragma against unrolling asks for little code.
  if (S.isFinal())
    return {};

  // The arguments of a device function may differ between threads.
  LoopPlan Plan = {LoopPlan::Unswitched};
  Plan.Option = Options.Unswitch && isKernel(F) ? findOption(L) : nullptr;
  if (Plan.Option && AddedLoops < Model.MaxAddedLoops &&
      2 * Versions * sizeOf(L) <= Model.MaxUnswitchedSize && mayCopy(L) &&
      !hasInnerCycle(L, Analyses.LI)) {
    ++AddedLoops;
    return Plan;
  }

  if (unsigned Copies = Options.Deepen ? copiesOfLongSum(S) : 0)
    return {LoopPlan::ByUnroller, Copies};

  // The remainder of a loop that runs once is too small a part of the time.
  Plan = {};
  Plan.CopiesRemainder = Options.SplitRemainders && !L.isOutermost() &&
                         waitsForLoads(S, Model) && mayCopy(L) &&
                         !findOptionMDForLoop(&L, RemainderRequest);
  return Plan;
}

/// LLVM's unroller stops at a small size, and ptxas does too. The limit is
/// raised for a loop whose loads can all start early, as far as a thread can
/// wait for them at full occupancy. On an H200 such loops gained from more
/// copies, and those with dependent loads, or with more bytes in a trip, lost.
unsigned ptxfold::partialUnrollThreshold(
    const Loop &L, ScalarEvolution &SE, unsigned FullThreshold,
    const MachineModel &Model, const LoopOptions &Options,
    function_ref<InstructionCost(const Instruction &)> SizeOf) {
  unsigned Usual = FullThreshold / Model.PartialUnrollDivisor;
  uint64_t Bytes =
      Options.Streams && L.isInnermost() ? LoopSummary(L).streamedBytes(SE) : 0;
  if (!Bytes)
    return Usual;
  InstructionCost Size = 0;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB)
      Size += SizeOf(I);
  if (!Size.isValid())
    return Usual;
  uint64_t Copies = std::min<uint64_t>(bit_floor(Model.BytesInFlight / Bytes),
                                       Model.UnrollFactor);
  return std::clamp<uint64_t>(Copies * Size.getValue(), Usual, FullThreshold);
}

/// The most copies whose loads fit in registers, without a loss of occupancy.
unsigned LoopChooser::copiesThatFit(const LoopSummary &S) {
  if (!Pressure)
    Pressure.emplace(F, Model);
  unsigned Copies = Model.UnrollFactor, Own = Pressure->peakIn(S.L.getBlocks());
  for (; Copies > 1; Copies /= 2) {
    unsigned Needed = Own + (Copies - 1) * S.Loaded;
    if (Needed <= registerLimit(F) &&
        Model.GPU.residentWarps(Needed) >=
            Model.GPU.residentWarps(Pressure->peak()))
      break;
  }
  return Copies;
}

/// In the copies that ptxas makes of `for (i = lane; i < n; i += 32)`, a
/// pointer costs four instructions a trip. In ours it costs one IMAD.WIDE, and
/// the strides become offsets. With a 64-bit index ours would be no better.
static LoopPlan planStrided(const LoopSummary &S, const MachineModel &Model,
                            const LoopOptions &Options) {
  using Has = LoopSummary;
  if (!Options.Strided || !S.Exit->Tested->getType()->isIntegerTy(32) ||
      S.Size > Model.MaxStridedSize || !S.AccessesGlobalMemory ||
      S.hasAnyOf(Has::Calls | Has::Assembly | Has::Atomics | Has::Divisions |
                 Has::LocalIndices))
    return {};
  // A bare sum is as fast as its loads overlap, so ptxas may copy it again.
  bool OnlyWaits = S.L.getNumBlocks() == 1 && S.MostWaiting == 1 &&
                   S.Work <= Model.BareSumWork && !S.hasAnyOf(Has::Writes);
  // Short loops run only the remainder, so its loads should overlap too.
  return {LoopPlan::Counted, Model.UnrollFactor,
          /*CopiesRemainder=*/S.LoadsOverlap,
          /*StopsPtxas=*/!(Options.ReunrollSums && OnlyWaits)};
}

LoopPlan LoopChooser::afterUnroller(const LoopSummary &S) {
  if (!S.Exit)
    return {};
  const ExitTest &Test = *S.Exit;
  // ptxas counts the trips of these two kinds, and of no unsigned loop.
  if (S.suitsPtxas() && Test.hasConstantEnds())
    return {};
  if (S.suitsPtxas() && CmpInst::isSigned(Test.Repeats))
    return planStrided(S, Model, Options);

  if (!waitsForLoads(S, Model) || !canGuardCopies(Test) || !mayCopy(S.L))
    return {};
  if (S.IsRemainder) {
    unsigned Trips = Analyses.SE.getSmallConstantMaxTripCount(&S.L);
    return Options.SplitRemainders && Trips > 2 && Trips < Model.UsualCopies &&
                   !S.L.isOutermost() && !Test.hasConstantEnds()
               ? LoopPlan{LoopPlan::Halved, bit_floor(Trips)}
               : LoopPlan();
  }

  // LLVM's unroller could count this loop, and has declined it.
  bool IsCheapToCount =
      Test.Counter.hasConstantStep() &&
      (Test.Counter.constantStep().isOne() || Test.Compare->isEquality());
  if (!Options.Uncounted || IsCheapToCount || S.isFinal())
    return {};
  unsigned Copies = copiesThatFit(S);
  return Copies > 1 ? LoopPlan{LoopPlan::Guarded, Copies,
                               /*CopiesRemainder=*/false, /*StopsPtxas=*/true}
                    : LoopPlan();
}
