//===- Guards.cpp - The tests that choose a loop's version ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each guard is a named rule, with its proof beside its code. The arithmetic
// has 64 bits and no flags, so where one guard fails the others are merely
// meaningless, and never poison.
//
// The first trip always runs, and uses every start. A start is therefore poison
// only in a program whose behavior is undefined. A loop of one trip may never
// use its stride, so units are frozen.
//
//===----------------------------------------------------------------------===//

#include "Loops/Guards.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::ptxfold;

namespace {
/// The least and the greatest distance of a progression's members from its
/// start, over all trips.
struct Reach {
  Value *Low, *High;
};

class GuardEmitter {
public:
  GuardEmitter(const Loop &L, const Footprint &Touched, ScalarEvolution &SE)
      : Touched(Touched), Expander(SE, "guard", /*PreserveLCSSA=*/false),
        Builder(L.getLoopPreheader()->getTerminator()),
        LastTrip(Builder.CreateZExt(expand(Touched.LastTrip), int64())) {}

  Guards emit(ArrayRef<WideStream> Wide, unsigned MinTrips);

private:
  void requireBoundedTrips(unsigned MinTrips);
  Value *boundedUnit(const Progression &P);
  Reach reachOf(const Progression &P);
  void requireNoWrap(const NarrowIndex &Index);
  void requireNoOverlap();
  Value *isAligned(ArrayRef<WideStream> Wide);

  Type *int64() { return Builder.getInt64Ty(); }
  Value *constant(int64_t N) { return ConstantInt::getSigned(int64(), N); }
  Value *expand(const SCEV *S) {
    return Expander.expandCodeFor(S, S->getType(), Builder.GetInsertPoint());
  }
  Value *addressOf(const Stream &S) {
    return Builder.CreatePtrToInt(expand(S.Start), int64());
  }
  void requireBetween(Value *V, int64_t Low, int64_t High) {
    Tests.push_back(Builder.CreateICmpULE(Builder.CreateSub(V, constant(Low)),
                                          constant(High - Low)));
  }

  const Footprint &Touched;
  SCEVExpander Expander;
  IRBuilder<> Builder;
  Value *LastTrip;
  SmallDenseMap<const SCEV *, Value *> Units;
  SmallVector<Value *> Tests;
};
} // namespace

/// Rule bounded-reach: LastTrip < 2^31 - 1, and 0 < Unit < 2^31. If Unit is not
/// the constant 1, then also |PerTrip| * LastTrip <= 2^30.
///
/// Positions and PerTrip are at most 2^28 in magnitude. So a member is less
/// than 2^60 units from the start if the unit is 1, and otherwise less than
/// 2^31 units. In both cases the distance is less than 2^62, so no product or
/// sum in reachOf() overflows. As Unit is positive, the extremes are at the
/// first and last trips.
void GuardEmitter::requireBoundedTrips(unsigned MinTrips) {
  int64_t Limit = INT32_MAX - 1;
  auto Restrict = [&](const Progression &P) {
    if (!P.Unit->isOne())
      Limit = std::min(Limit, (int64_t(1) << 30) / std::abs(P.PerTrip));
  };
  for_each(Touched.Indices, Restrict);
  for_each(Touched.Streams, Restrict);
  if (Limit < MinTrips)
    Tests.push_back(Builder.getFalse());
  else
    requireBetween(LastTrip, MinTrips - 1, Limit);
}

Value *GuardEmitter::boundedUnit(const Progression &P) {
  if (P.Unit->isOne())
    return constant(1);
  Value *&Unit = Units[P.Unit];
  if (!Unit) {
    Unit = Builder.CreateSExt(Builder.CreateFreeze(expand(P.Unit)), int64());
    requireBetween(Unit, 1, INT32_MAX);
  }
  return Unit;
}

Reach GuardEmitter::reachOf(const Progression &P) {
  Reach R = {constant(P.LowestPosition), constant(P.HighestPosition)};
  if (P.PerTrip != 0) {
    Value *&End = P.PerTrip < 0 ? R.Low : R.High;
    End = Builder.CreateAdd(Builder.CreateMul(LastTrip, constant(P.PerTrip)),
                            End);
  }
  Value *Unit = boundedUnit(P);
  return {Builder.CreateMul(R.Low, Unit), Builder.CreateMul(R.High, Unit)};
}

/// Rule no-wrap: the least and the greatest member, computed in 64 bits from
/// the extended start, are values of the 32-bit type.
///
/// Then so is every member. Each equals the loop's own index modulo 2^32, so it
/// is the extension of that index. The start has 32 bits and the reach is less
/// than 2^62, so the sums here do not overflow.
void GuardEmitter::requireNoWrap(const NarrowIndex &Index) {
  Value *Start =
      Builder.CreateIntCast(expand(Index.Start), int64(), Index.IsSigned);
  Reach R = reachOf(Index);
  if (Index.PerTrip < 0 || Index.LowestPosition < 0)
    Tests.push_back(
        Builder.CreateICmpSGE(Builder.CreateAdd(Start, R.Low),
                              constant(Index.IsSigned ? INT32_MIN : 0)));
  if (Index.PerTrip > 0 || Index.HighestPosition > 0)
    Tests.push_back(Builder.CreateICmpSLE(
        Builder.CreateAdd(Start, R.High),
        constant(Index.IsSigned ? int64_t(INT32_MAX) : int64_t(UINT32_MAX))));
}

/// Rule no-overlap: LastA - FirstB > SpanA + SpanB, without sign, where a
/// stream's span is the distance from its first byte to its last.
///
/// A common byte is LastA - i = FirstB + j, for some i <= SpanA and j <= SpanB.
/// Then LastA - FirstB = i + j modulo 2^64, which holds even if an address
/// wraps. Each span is less than 2^63, so their sum does not overflow.
void GuardEmitter::requireNoOverlap() {
  struct Bytes {
    Value *First, *Last, *Span;
  };
  auto BytesOf = [&](const Stream &S) {
    Reach R = reachOf(S);
    Value *End = Builder.CreateAdd(R.High, constant(S.Size - 1));
    Value *Start = addressOf(S);
    return Bytes{Builder.CreateAdd(Start, R.Low), Builder.CreateAdd(Start, End),
                 Builder.CreateSub(End, R.Low)};
  };
  SmallVector<Bytes> All = map_to_vector(Touched.Streams, BytesOf);
  for (auto [A, B] : Touched.Conflicts) {
    Value *Distance = Builder.CreateSub(All[A].Last, All[B].First);
    Tests.push_back(Builder.CreateICmpUGT(
        Distance, Builder.CreateAdd(All[A].Span, All[B].Span)));
  }
}

/// Rule aligned: Start - Phase is a multiple of 16.
///
/// A trip of the fast loop advances by a multiple of 16, so each access has the
/// same remainder in every trip. Wrapping does not change the low bits.
Value *GuardEmitter::isAligned(ArrayRef<WideStream> Wide) {
  SmallVector<Value *> Remainders;
  for (const WideStream &W : Wide) {
    Remainders.push_back(Builder.CreateSub(addressOf(Touched.Streams[W.Number]),
                                           constant(W.Phase)));
    for (const SCEV *Stride : W.RowStrides)
      Remainders.push_back(
          Builder.CreateZExt(Builder.CreateFreeze(expand(Stride)), int64()));
  }
  return Builder.CreateIsNull(
      Builder.CreateAnd(Builder.CreateOr(Remainders), WideBytes - 1));
}

Guards GuardEmitter::emit(ArrayRef<WideStream> Wide, unsigned MinTrips) {
  requireBoundedTrips(MinTrips);
  for (const NarrowIndex &Index : Touched.Indices)
    requireNoWrap(Index);
  requireNoOverlap();

  Guards G;
  G.Disjoint = Builder.CreateAnd(Tests);
  if (!Wide.empty())
    G.Aligned = isAligned(Wide);
  G.Trips = Builder.CreateAdd(
      Builder.CreateTrunc(LastTrip, Builder.getInt32Ty()), Builder.getInt32(1));
  for (const Stream &S : Touched.Streams) {
    G.Starts.push_back(expand(S.Start));
    G.Units.push_back(boundedUnit(S));
  }
  return G;
}

bool ptxfold::canEmitGuards(const Loop &L, const Footprint &Touched,
                            ScalarEvolution &SE) {
  SCEVExpander Expander(SE, "guard");
  auto IsCostly = [&](const SCEV *S) {
    if (auto *Quotient = dyn_cast<SCEVUDivExpr>(S))
      return !isa<SCEVConstant>(Quotient->getRHS());
    // The expander would add a counter to a loop that has already ended.
    auto *Recurrence = dyn_cast<SCEVAddRecExpr>(S);
    return Recurrence &&
           (!Recurrence->isAffine() || !Recurrence->getLoop()->contains(&L));
  };
  auto CanExpand = [&](const SCEV *S) {
    return !SCEVExprContains(S, IsCostly) && Expander.isSafeToExpand(S) &&
           SE.properlyDominates(S, L.getHeader());
  };
  auto CanBound = [&](const Progression &P) {
    return CanExpand(P.Start) && CanExpand(P.Unit);
  };
  return CanExpand(Touched.LastTrip) && all_of(Touched.Indices, CanBound) &&
         all_of(Touched.Streams, CanBound);
}

Guards ptxfold::emitGuards(const Loop &L, const Footprint &Touched,
                           ArrayRef<WideStream> Wide, unsigned MinTrips,
                           ScalarEvolution &SE) {
  return GuardEmitter(L, Touched, SE).emit(Wide, MinTrips);
}
