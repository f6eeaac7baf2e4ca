//===- VersionLoops.cpp - Test at run time what is not proved -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//                                 if (y is outside x[0] to x[n - 1]) {
//                                   s = *y;
//                                   if (x is aligned) add x to s, four at once;
//   for (i = 0; i < n; ++i)   =>    else add x to s;
//     *y += x[i];                   *y = s;
//                                 }
//                                 run the loop as written for any trips left;
//
// The loop must be one block, so that every access happens in every trip. It
// must have no volatile or atomic access, no fence and no call with effects, so
// that no other thread can tell in which order its accesses happen. The test
// says nothing of what other threads write, so no load becomes non-coherent.
//
// This file decides which loops are worth it. Footprint.h describes a loop,
// Guards.cpp has the tests and their proofs, and FastLoop.cpp the new loops.
//
//===----------------------------------------------------------------------===//

#include "Versioning/VersionLoops.h"
#include "Analysis/RangeFacts.h"
#include "Support/AddressSpaces.h"
#include "Support/RewriteRemark.h"
#include "Support/StockOptions.h"
#include "Versioning/FastLoop.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::ptxfold;

static cl::opt<bool> TestAlignment(
    "ptxfold-test-alignment", cl::init(true),
    cl::desc("Give such loops a version with 16-byte accesses too"));
static cl::opt<bool>
    TestWrap("ptxfold-test-wrap", cl::init(true),
             cl::desc("Version such loops even if they have 32-bit indices"));

/// A shorter loop, such as the remainder of an unrolled one, would not repay
/// its guards.
static constexpr unsigned MinTrips = 8;
static constexpr unsigned MaxCopies = 8;
/// The limits on one trip of a fast loop: its instructions, and the bytes that
/// it holds in registers.
static constexpr unsigned MaxSize = 320, MaxBytesHeld = 128;
/// A loop that ptxas will not unroll is unrolled while it holds no more than
/// this. That usually leaves a kernel within 32 registers.
static constexpr unsigned AmpleBytesHeld = 72;

/// Whether \p I may be copied, and global accesses may move past it.
static bool isHarmless(const Instruction &I) {
  if (auto *Call = dyn_cast<CallBase>(&I))
    return isa<AssumeInst>(Call) ||
           (isa<IntrinsicInst>(Call) && Call->doesNotAccessMemory() &&
            !Call->mayHaveSideEffects() && !Call->isConvergent() &&
            !Call->cannotDuplicate());
  if (!isa<LoadInst, StoreInst>(I))
    return !I.mayReadOrWriteMemory() && !isa<AllocaInst>(I);
  // Alias scopes come from restricted pointers. A local array may need the loop
  // to be unrolled in full.
  return !I.isVolatile() && !I.isAtomic() &&
         !I.hasMetadata(LLVMContext::MD_noalias) &&
         !I.hasMetadata(LLVMContext::MD_alias_scope) &&
         is_contained(
             {Space::Global, Space::Shared, Space::Const, Space::Param},
             getLoadStoreAddressSpace(&I));
}

/// Rejects most loops before any analysis is asked.
static bool isCandidate(const Loop &L) {
  const BasicBlock &Body = *L.getHeader();
  if (L.getNumBlocks() != 1 || !isa<BranchInst>(Body.getTerminator()) ||
      !L.getExitBlock() || !Body.hasNPredecessors(2) ||
      hasDisableAllTransformsHint(&L) || hasNItemsOrMore(Body, MaxSize) ||
      !all_of(Body, isHarmless))
    return false;
  bool Writes = false;
  SmallPtrSet<const Value *, 4> Objects;
  for (const Instruction &I : Body) {
    if (!isa<LoadInst, StoreInst>(I) ||
        getLoadStoreAddressSpace(&I) != Space::Global ||
        I.hasMetadata(LLVMContext::MD_invariant_load))
      continue;
    const Value *Object = getUnderlyingObject(getLoadStorePointerOperand(&I));
    if (auto *A = dyn_cast<Argument>(Object); A && A->hasNoAliasAttr())
      continue;
    Writes |= isa<StoreInst>(I);
    Objects.insert(Object);
  }
  return Writes && Objects.size() > 1;
}

static bool isSameInAllThreads(const SCEV *S) {
  return !SCEVExprContains(S, [](const SCEV *Part) {
    auto *Unknown = dyn_cast<SCEVUnknown>(Part);
    return Unknown ? !isa<Argument>(Unknown->getValue())
                   : isa<SCEVAddRecExpr>(Part);
  });
}

/// Finds what \p Scale * \p S adds to the phase and the row strides of \p W.
/// Fails if neighbouring threads cannot all be aligned. This is only a guess:
/// the guard tests the address itself.
static bool guessAlignment(const SCEV *S, const SCEV *Scale, WideStream &W,
                           ScalarEvolution &SE) {
  const SCEV *LowBits = SE.getTruncateOrZeroExtend(
      S->getType()->isPointerTy() ? SE.getOne(Scale->getType()) : S,
      Scale->getType());
  const SCEV *Product = SE.getMulExpr(Scale, LowBits);
  if (SE.getMinTrailingZeros(Product) >= Log2_64(WideBytes))
    return true;
  if (isa<SCEVAddExpr, SCEVIntegralCastExpr>(S))
    return all_of(S->operands(), [&](const SCEV *Operand) {
      return guessAlignment(Operand, Scale, W, SE);
    });
  if (isa<SCEVConstant>(S) && isa<SCEVConstant>(Product))
    W.Phase += cast<SCEVConstant>(Product)->getAPInt().getSExtValue();
  if (S->getType()->isPointerTy() && !isa<SCEVAddRecExpr>(S))
    return true;
  if (isSameInAllThreads(S))
    return true;
  if (auto *Outer = dyn_cast<SCEVAddRecExpr>(S))
    return guessAlignment(Outer->getStart(), Scale, W, SE);

  if (isa<SCEVMulExpr>(S)) {
    SmallVector<const SCEV *> Varying;
    for (const SCEV *Factor : S->operands())
      if (isSameInAllThreads(Factor))
        Scale = SE.getMulExpr(
            Scale, SE.getTruncateOrZeroExtend(Factor, Scale->getType()));
      else
        Varying.push_back(Factor);
    if (Varying.size() == 1)
      return guessAlignment(Varying[0], Scale, W, SE);
  }
  if (!is_contained(W.RowStrides, Scale))
    W.RowStrides.push_back(Scale);
  return !isa<SCEVConstant>(Scale);
}

namespace {
/// Chooses the shape of the fast loops.
struct Plan {
  Plan(const Loop &L, const Footprint &Touched, ScalarEvolution &SE);

  unsigned Copies = 1;
  SmallVector<WideStream> Wide;
  bool IsWorthwhile = false;

private:
  unsigned bytesHeld(unsigned Count) const;
  bool fits(unsigned Count) const;
  void tryToWiden(unsigned Number, ScalarEvolution &SE);

  const Loop &L;
  const Footprint &Touched;
};
} // namespace

/// The size of all places that \p Count trips touch, in whole registers.
unsigned Plan::bytesHeld(unsigned Count) const {
  SmallSet<Place, 32> Seen;
  unsigned Bytes = 0;
  for (auto [Number, Position] : make_second_range(Touched.Places))
    for (unsigned Copy = 0; Copy != Count; ++Copy)
      if (const Stream &S = Touched.Streams[Number];
          Seen.insert({Number, Position + Copy * S.PerTrip}).second)
        Bytes += alignTo(S.Size, 4);
  return Bytes;
}

bool Plan::fits(unsigned Count) const {
  bool MayUnroll = !(hasUnrollTransformation(&L) & TM_Disable);
  return Count <= (MayUnroll ? MaxCopies : 1) &&
         Count * L.getHeader()->size() <= MaxSize &&
         bytesHeld(Count) <= MaxBytesHeld;
}

void Plan::tryToWiden(unsigned Number, ScalarEvolution &SE) {
  const Stream &S = Touched.Streams[Number];
  if (S.isInvariant() || !S.Unit->isOne() || S.Size >= WideBytes ||
      !isPowerOf2_64(S.Size))
    return;
  // The stream must have no gaps, and not be known to be aligned already.
  SmallSet<int64_t, 8> Positions;
  for (auto [Access, At] : Touched.Places) {
    if (At.first != Number)
      continue;
    if (At.second % S.Size || getLoadStoreAlignment(Access) != S.Size)
      return;
    Positions.insert(At.second);
  }
  if (int64_t(Positions.size()) * S.Size < std::abs(S.PerTrip))
    return;

  unsigned Needed = WideBytes / MinAlign(S.PerTrip, WideBytes);
  WideStream W = {Number};
  if (!fits(Needed) ||
      !guessAlignment(S.Start, SE.getOne(Type::getInt8Ty(SE.getContext())), W,
                      SE))
    return;
  Copies = std::max(Copies, Needed);
  Wide.push_back(W);
}

Plan::Plan(const Loop &L, const Footprint &Touched, ScalarEvolution &SE)
    : L(L), Touched(Touched) {
  const SCEV *Trips =
      SE.getAddExpr(Touched.LastTrip, SE.getOne(Touched.LastTrip->getType()));
  uint64_t MostTrips = SE.getUnsignedRangeMax(Trips).getZExtValue();
  if (unsigned Known = SE.getSmallConstantMaxTripCount(&L))
    MostTrips = std::min<uint64_t>(MostTrips, Known);
  if (Touched.Conflicts.empty() || MostTrips < MinTrips || !fits(1))
    return;

  if (TestAlignment && !stockFlag("disable-nvptx-load-store-vectorizer"))
    for (unsigned Number = 0; Number != Touched.Streams.size(); ++Number)
      tryToWiden(Number, SE);
  IsWorthwhile = !Wide.empty() || any_of(Touched.Conflicts, [&](auto Pair) {
    return Touched.Streams[Pair.first].isInvariant() ||
           Touched.Streams[Pair.second].isInvariant();
  });

  if (Touched.storesInEachTrip())
    while (bytesHeld(2 * Copies) <= AmpleBytesHeld && fits(2 * Copies))
      Copies *= 2;
}

static void remarkOnGuards(const Loop &L, const Footprint &Touched,
                           const Plan &Chosen) {
  const Instruction &At = *L.getHeader()->getTerminator();
  remarkOnRewrite(At, "no-overlap",
                  "loop has a faster version for pointers that do not overlap");
  if (!Touched.Indices.empty())
    remarkOnRewrite(
        At, "no-wrap",
        "the faster version has 64-bit addresses for indices that do not wrap");
  if (!Chosen.Wide.empty())
    remarkOnRewrite(At, "aligned",
                    "loop has a version with 16-byte accesses for aligned "
                    "pointers");
}

static void addVersions(Loop &L, const Footprint &Touched, const Plan &Chosen,
                        const LoopAnalyses &Analyses) {
  const auto &[DT, LI, SE, Assumptions, TTI] = Analyses;
  if (!L.getLoopPreheader())
    SplitEdge(L.getLoopPredecessor(), L.getHeader(), &DT, &LI);
  formDedicatedExitBlocks(&L, &DT, &LI, /*MSSAU=*/nullptr,
                          /*PreserveLCSSA=*/false);
  Guards G = emitGuards(L, Touched, Chosen.Wide, Chosen.Copies, SE);
  formLCSSA(L, DT, &LI, &SE);

  // The loop as written starts afresh, or where a fast loop has stopped.
  BasicBlock *Guard = L.getLoopPreheader();
  BasicBlock *Choice =
      SplitBlock(Guard, Guard->getTerminator(), &DT, &LI, nullptr, "disjoint");
  BasicBlock *Slow =
      SplitBlock(Choice, Choice->getTerminator(), &DT, &LI, nullptr, "slow");
  for (PHINode &Phi : L.getHeader()->phis()) {
    PHINode *Start = PHINode::Create(Phi.getType(), 3, "", Slow->begin());
    Start->addIncoming(Phi.getIncomingValueForBlock(Slow), Guard);
    Phi.setIncomingValueForBlock(Slow, Start);
  }

  BasicBlock *Fast = emitFastLoop(L, LI, Touched, G, {}, Chosen.Copies);
  BasicBlock *Widened =
      G.Aligned ? emitFastLoop(L, LI, Touched, G, Chosen.Wide, Chosen.Copies)
                : nullptr;
  ReplaceInstWithInst(Choice->getTerminator(),
                      Widened ? BranchInst::Create(Widened, Fast, G.Aligned)
                              : BranchInst::Create(Fast));
  ReplaceInstWithInst(Guard->getTerminator(),
                      BranchInst::Create(Choice, Slow, G.Disjoint));
  L.setLoopAlreadyUnrolled();

  SE.forgetAllLoops();
  DT.recalculate(*Guard->getParent());
  for (BasicBlock *First : {Fast, Widened})
    if (First)
      DeleteDeadPHIs(First->getSingleSuccessor());
  for (Instruction &I : make_early_inc_range(reverse(*Guard)))
    if (isInstructionTriviallyDead(&I))
      I.eraseFromParent();
}

bool ptxfold::versionLoops(Function &F, const LoopAnalyses &Analyses) {
  if (F.hasOptSize() ||
      F.getDataLayout().getIndexSizeInBits(Space::Global) != 64 ||
      !mayCountTrips(Analyses.LI))
    return false;
  bool Changed = false;
  for (Loop *L : Analyses.LI.getLoopsInPreorder()) {
    if (!isCandidate(*L))
      continue;
    std::optional<Footprint> Touched = findFootprint(*L, Analyses.SE);
    if (!Touched || (!TestWrap && !Touched->Indices.empty()))
      continue;
    Plan Chosen(*L, *Touched, Analyses.SE);
    if (!Chosen.IsWorthwhile || !canEmitGuards(*L, *Touched, Analyses.SE))
      continue;
    remarkOnGuards(*L, *Touched, Chosen);
    addVersions(*L, *Touched, Chosen, Analyses);
    Changed = true;
  }
  return Changed;
}
