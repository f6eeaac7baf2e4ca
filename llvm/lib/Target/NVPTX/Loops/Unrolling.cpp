//===- Unrolling.cpp - Who unrolls a loop ---------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The thresholds were found by assembling loops of growing size with ptxas 12.9
// for sm_90.
//
//===----------------------------------------------------------------------===//

#include "Loops/Unrolling.h"
#include "Analysis/RangeFacts.h"
#include "Support/AddressSpaces.h"
#include "Support/RewriteRemark.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

static cl::opt<bool> KeepUnrolling(
    "ptxfold-keep-unrolling", cl::init(true),
    cl::desc("Settle the unrolling of some loops, in place of ptxas"));

static constexpr unsigned Copies = 4;
static constexpr unsigned MaxStridedSize = 30;
/// With this much work in a trip, counting the trips costs about a tenth.
static constexpr unsigned MinAmpleWork = 28;
static constexpr unsigned MaxSize = 54, MaxSizeWithKnownCount = 62;
/// Address arithmetic that any back end removes is part of this size.
static constexpr unsigned MaxSizeAsWritten = 75;
static constexpr unsigned SlowLoadSize = 3;

/// The counter of \p L, if ptxas would consider unrolling it: \p L is
/// innermost, with a constant step and an invariant bound.
static const PHINode *counterOf(const Loop &L) {
  ICmpInst *Exit = L.getLatchCmpInst();
  if (!L.isInnermost() || hasUnrollTransformation(&L) & TM_Disable || !Exit ||
      !L.getExitingBlock() || !L.getLoopPredecessor())
    return nullptr;
  for (const PHINode &Phi : L.getHeader()->phis()) {
    Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
    if (!match(Next, m_Add(m_Specific(&Phi), m_ConstantInt())))
      continue;
    for (unsigned N : {0, 1})
      if ((Exit->getOperand(N) == Next || Exit->getOperand(N) == &Phi) &&
          L.isLoopInvariant(Exit->getOperand(1 - N)))
        return &Phi;
  }
  return nullptr;
}

static bool hasKnownCount(const Loop &L, const PHINode &Counter) {
  return isa<Constant>(
             Counter.getIncomingValueForBlock(L.getLoopPredecessor())) &&
         isa<Constant>(L.getLatchCmpInst()->getOperand(1));
}

/// ptxas often misses the count of such a loop, unless it is nested. Selection
/// turns the comparison round only if the exit comes next.
static bool repeatsOnFalse(const Loop &L) {
  BasicBlock *Latch = L.getLoopLatch();
  return !is_contained({L.getHeader(), Latch->getNextNode()},
                       Latch->getTerminator()->getSuccessor(0));
}

/// Whether \p I is a line of PTX of its own.
static bool takesInstruction(const Instruction &I) {
  bool Fused = I.getOpcode() == Instruction::FMul && I.hasOneUse() &&
               is_contained({Instruction::FAdd, Instruction::FSub},
                            I.user_back()->getOpcode());
  return !Fused && !isa<PHINode, SExtInst, ZExtInst>(I);
}

static bool isSlowLoad(const Instruction &I) {
  auto *Load = dyn_cast<LoadInst>(&I);
  return Load && !isWindow(Load->getPointerAddressSpace());
}

static bool indexesLocalArray(const Instruction &I) {
  const Value *Pointer = getLoadStorePointerOperand(&I);
  return Pointer &&
         Pointer->getType()->getPointerAddressSpace() == Space::Local &&
         isa<GetElementPtrInst>(Pointer->stripInBoundsConstantOffsets());
}

bool ptxfold::ptxasWillUnroll(const Loop &L,
                              function_ref<bool(const Instruction &)> Remains) {
  const PHINode *Counter = counterOf(L);
  if (!Counter)
    return false;
  if (L.isOutermost() && repeatsOnFalse(L))
    return false;
  bool KnownCount = hasKnownCount(L, *Counter);
  unsigned Size = 0;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB)
      if (Remains(I) && takesInstruction(I))
        Size += isSlowLoad(I) && !KnownCount ? SlowLoadSize : 1;
  return Size <= (KnownCount ? MaxSizeWithKnownCount : MaxSize);
}

namespace {

/// A loop's body, as it is written.
struct Body {
  explicit Body(const Loop &L);

  unsigned Size = 0;
  /// The part of Size that no planning of addresses removes.
  unsigned Work = 0;
  /// Only loads that no store comes between can wait for memory together, each
  /// in a register of its own.
  unsigned MostWaiting = 0;
  /// Whether a load could start before the trip ahead of it has ended.
  bool LoadsOverlap = false;
  bool UsesWideAddresses = false, IndexesLocalArray = false;
};

} // namespace

/// Whether \p I keeps a later load of global memory from starting before it.
static bool holdsBackLoads(const Instruction &I) {
  auto *Store = dyn_cast<StoreInst>(&I);
  return Store ? !isWindow(Store->getPointerAddressSpace())
               : I.mayWriteToMemory();
}

Body::Body(const Loop &L) {
  unsigned Waiting = 0;
  bool AlwaysLoads = false, HoldsBack = false;
  for (const BasicBlock *BB : L.blocks()) {
    bool AlwaysRuns = BB == L.getHeader() || BB == L.getLoopLatch();
    for (const Instruction &I : *BB) {
      Size += takesInstruction(I);
      Work += takesInstruction(I) && !isa<GetElementPtrInst>(I) &&
              !(I.isBinaryOp() && I.getType()->isIntegerTy());
      Waiting = I.mayWriteToMemory() ? 0 : Waiting + isSlowLoad(I);
      MostWaiting = std::max(MostWaiting, Waiting);
      if (AlwaysRuns && isSlowLoad(I)) {
        AlwaysLoads = true;
        LoadsOverlap |= I.hasMetadata(LLVMContext::MD_invariant_load);
      }
      HoldsBack |= holdsBackLoads(I);
      IndexesLocalArray |= indexesLocalArray(I);
      UsesWideAddresses |= isa<LoadInst, StoreInst>(I) &&
                           !isWindow(getLoadStoreAddressSpace(&I));
    }
  }
  LoadsOverlap |= AlwaysLoads && !HoldsBack;
}

static void keepUnrollingAsWritten(Loop &L) {
  const PHINode *Counter = counterOf(L);
  if (!KeepUnrolling || !Counter)
    return;
  Body B(L);
  // Unrolling may bring the array into registers.
  if (B.IndexesLocalArray)
    return;
  // LLVM has seen a known count, and has chosen the factor.
  bool Chosen = hasKnownCount(L, *Counter);
  // Past the limit as it is written, but the planner could bring it under.
  bool Borderline = B.Size + SlowLoadSize * B.MostWaiting > MaxSizeAsWritten &&
                    B.Work <= MaxSizeWithKnownCount;
  bool WaitsAnyway = B.MostWaiting && !B.LoadsOverlap && B.Work >= MinAmpleWork;
  if (Chosen || Borderline || WaitsAnyway)
    L.setLoopAlreadyUnrolled();
}

bool ptxfold::limitUnrolling(const LoopInfo &LI) {
  for (Loop *L : LI.getLoopsInPreorder())
    keepUnrollingAsWritten(*L);
  return !LI.empty();
}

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
  const PHINode *Counter = counterOf(L);
  return Counter && Counter->getType()->isIntegerTy(32) &&
         L.getLatchCmpInst()->isSigned() && !hasKnownCount(L, *Counter) &&
         all_of(L.blocks(), [](const BasicBlock *BB) {
           return all_of(*BB, isCheapToCopy);
         });
}

bool ptxfold::unrollStridedLoops(Function &F, const LoopAnalyses &Analyses) {
  if (!KeepUnrolling || F.hasOptSize() || !mayCountTrips(Analyses.LI))
    return false;
  const auto &[DT, LI, SE, Assumptions, TTI] = Analyses;
  SmallPtrSet<Loop *, 4> Closed;
  for (Loop *L : LI.getLoopsInPreorder()) {
    if (!isStrided(*L))
      continue;
    Body B(*L);
    if (B.Size > MaxStridedSize || !B.UsesWideAddresses || B.IndexesLocalArray)
      continue;
    if (Closed.insert(L->getOutermostLoop()).second)
      formLCSSARecursively(*L->getOutermostLoop(), DT, &LI, &SE);
    UnrollLoopOptions Options{};
    Options.Count = Copies;
    Options.Runtime = Options.AllowExpensiveTripCount = true;
    // Short loops live in the remainder, so its loads should overlap too.
    Options.UnrollRemainder = B.LoadsOverlap;
    if (UnrollLoop(
            L, Options, &LI, &SE, &DT, &Assumptions, &TTI, /*ORE=*/nullptr,
            /*PreserveLCSSA=*/true) == LoopUnrollResult::PartiallyUnrolled) {
      L->setLoopAlreadyUnrolled();
      remarkOnRewrite(*L->getLoopLatch()->getTerminator(), "strided-loop",
                      "loop is unrolled, so that its strides become offsets");
    }
  }
  return !Closed.empty();
}
