//===- ChooseVersions.cpp - Choose versions for pointers that may overlap -===//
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

#include "Loops/Chooser.h"
#include "Support/AddressSpaces.h"
#include "Support/MachineModel.h"
#include "Support/StockOptions.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// Whether global accesses may move past \p I.
static bool isHarmless(const Instruction &I) {
  if (auto *Call = dyn_cast<CallBase>(&I))
    return isa<AssumeInst>(Call) ||
           (isa<IntrinsicInst>(Call) && Call->doesNotAccessMemory() &&
            !Call->mayHaveSideEffects());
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
static bool isCandidate(const Loop &L, const MachineModel &Model) {
  const BasicBlock &Body = *L.getHeader();
  if (L.getNumBlocks() != 1 || hasNItemsOrMore(Body, Model.MaxVersionedSize) ||
      !mayCopy(L) || !all_of(Body, isHarmless))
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
/// The places that the copies of a loop touch.
struct Places {
  unsigned bytesHeld(unsigned Count) const;
  bool fits(unsigned Count) const;
  void tryToWiden(unsigned Number, LoopPlan &Plan, ScalarEvolution &SE) const;

  const LoopSummary &Summary;
  const Footprint &Touched;
  const MachineModel &Model;
};
} // namespace

/// The size of all places that \p Count trips touch, in whole registers.
unsigned Places::bytesHeld(unsigned Count) const {
  SmallSet<Place, 32> Seen;
  unsigned Bytes = 0;
  for (auto [Number, Position] : make_second_range(Touched.Places))
    for (unsigned Copy = 0; Copy != Count; ++Copy)
      if (const Stream &S = Touched.Streams[Number];
          Seen.insert({Number, Position + Copy * S.PerTrip}).second)
        Bytes += alignTo(S.Size, 4);
  return Bytes;
}

bool Places::fits(unsigned Count) const {
  return Count <= (Summary.isFinal() ? 1 : Model.UsualCopies) &&
         Count * Summary.L.getHeader()->size() <= Model.MaxVersionedSize &&
         bytesHeld(Count) <= Model.MaxBytesHeld;
}

void Places::tryToWiden(unsigned Number, LoopPlan &Plan,
                        ScalarEvolution &SE) const {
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
  Plan.Copies = std::max(Plan.Copies, Needed);
  Plan.Wide.push_back(W);
}

static uint64_t mostTrips(const Loop &L, const SCEV *LastTrip,
                          ScalarEvolution &SE) {
  uint64_t Most = SE.getUnsignedRangeMax(
                        SE.getAddExpr(LastTrip, SE.getOne(LastTrip->getType())))
                      .getZExtValue();
  unsigned Known = SE.getSmallConstantMaxTripCount(&L);
  return Known ? std::min<uint64_t>(Most, Known) : Most;
}

LoopPlan LoopChooser::forOverlap(const LoopSummary &S) {
  ScalarEvolution &SE = Analyses.SE;
  if (F.getDataLayout().getIndexSizeInBits(Space::Global) != 64 ||
      !isCandidate(S.L, Model))
    return {};
  LoopPlan Plan = {LoopPlan::Versioned};
  Plan.Touched = findFootprint(S.L, Analyses);
  if (!Plan.Touched)
    return {};
  const Footprint &Touched = *Plan.Touched;
  Places Held = {S, Touched, Model};
  if ((!Options.TestWrap && !Touched.Indices.empty()) ||
      Touched.Conflicts.empty() ||
      mostTrips(S.L, Touched.LastTrip, SE) < Model.MinVersionedTrips ||
      !Held.fits(1))
    return {};

  if (Options.TestAlignment &&
      !stockFlag("disable-nvptx-load-store-vectorizer"))
    for (unsigned Number = 0; Number != Touched.Streams.size(); ++Number)
      Held.tryToWiden(Number, Plan, SE);
  bool KeepsInRegister = any_of(Touched.Conflicts, [&](auto Pair) {
    return Touched.Streams[Pair.first].isInvariant() ||
           Touched.Streams[Pair.second].isInvariant();
  });
  if ((Plan.Wide.empty() && !KeepsInRegister) ||
      !canEmitGuards(S.L, Touched, SE))
    return {};

  // Loads would not pass stores in the copies that ptxas makes.
  Plan.StopsPtxas = Touched.storesInEachTrip();
  while (Plan.StopsPtxas &&
         Held.bytesHeld(2 * Plan.Copies) <= Model.AmpleBytesHeld &&
         Held.fits(2 * Plan.Copies))
    Plan.Copies *= 2;
  return Plan;
}
