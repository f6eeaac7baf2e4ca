//===- Footprint.cpp - The memory that a loop touches ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The decomposer takes each address apart. Its parts become expressions of
// ScalarEvolution, which can compute them ahead of the loop. The extension of
// an index that changes is taken not to wrap, and recorded for the no-wrap
// guard.
//
//===----------------------------------------------------------------------===//

#include "Loops/Footprint.h"
#include "Addressing/Decomposer.h"
#include "Support/AddressSpaces.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include <numeric>

using namespace llvm;
using namespace llvm::ptxfold;

static constexpr unsigned MaxDepth = 8;
/// These limit the size of the guards.
static constexpr unsigned MaxStreams = 8, MaxIndices = 8, MaxConflicts = 12;

namespace {
/// A value that is Start + K * Step in trip K.
struct Affine {
  const SCEV *Start, *Step;
};

/// Factor * Unit.
struct Multiple {
  int64_t Factor;
  const SCEV *Unit;
};

class FootprintFinder {
public:
  FootprintFinder(const Loop &L, ScalarEvolution &SE, Footprint &Found)
      : L(L), SE(SE), Found(Found),
        Int64(Type::getInt64Ty(L.getHeader()->getContext())) {}

  bool addAccess(Instruction &Access, const Expansion &Tree);

private:
  Multiple factorOf(const SCEV *S);
  Progression progressionOf(Affine A);
  std::optional<int64_t> join(Progression &Known, const Progression &New);

  std::optional<Affine> askEvolution(Value *V);
  std::optional<Affine> evaluate(const Expansion &E, unsigned Depth);
  std::optional<Affine> evaluateParts(const Expansion &E, unsigned Depth);
  std::optional<Affine> extend(Value *Narrow, bool IsSigned);

  const SCEV *constant(int64_t N) { return SE.getConstant(Int64, N, true); }

  const Loop &L;
  ScalarEvolution &SE;
  Footprint &Found;
  Type *Int64;
};
} // namespace

/// Takes the largest constant factor, up to MaxFactor, out of \p S.
Multiple FootprintFinder::factorOf(const SCEV *S) {
  Type *Ty = S->getType();
  if (isa<SCEVAddExpr>(S)) {
    SmallVector<Multiple> Terms;
    int64_t Common = 0;
    for (const SCEV *Term : S->operands())
      Common = std::gcd(Common, Terms.emplace_back(factorOf(Term)).Factor);
    // The unit of -n - 1 is n + 1, which is more likely to be positive.
    if (Terms.back().Factor < 0)
      Common = -Common;
    SmallVector<const SCEV *> Parts;
    for (auto [Factor, Unit] : Terms)
      Parts.push_back(
          SE.getMulExpr(SE.getConstant(Ty, Factor / Common, true), Unit));
    return {Common, SE.getAddExpr(Parts)};
  }

  SmallVector<const SCEV *> Factors = {S};
  if (isa<SCEVMulExpr>(S))
    Factors.assign(S->operands().begin(), S->operands().end());
  auto *Constant = dyn_cast<SCEVConstant>(Factors[0]);
  if (!Constant || Constant->getAPInt().abs().ugt(Progression::MaxFactor))
    return {1, S};
  Factors[0] = SE.getOne(Ty);
  return {Constant->getAPInt().getSExtValue(), SE.getMulExpr(Factors)};
}

Progression FootprintFinder::progressionOf(Affine A) {
  Multiple Step = factorOf(A.Step);
  return {A.Start, Step.Unit, Step.Factor};
}

/// Makes \p New a member of \p Known, if it can be one, and gives its position.
std::optional<int64_t> FootprintFinder::join(Progression &Known,
                                             const Progression &New) {
  if (Known.Unit != New.Unit || Known.PerTrip != New.PerTrip)
    return std::nullopt;
  const SCEV *Distance = SE.getMinusSCEV(New.Start, Known.Start);
  if (isa<SCEVCouldNotCompute>(Distance))
    return std::nullopt;
  auto [Position, Unit] = factorOf(Distance);
  if (Position != 0 && Unit != Known.Unit)
    return std::nullopt;
  Known.LowestPosition = std::min(Known.LowestPosition, Position);
  Known.HighestPosition = std::max(Known.HighestPosition, Position);
  return Position;
}

std::optional<Affine> FootprintFinder::askEvolution(Value *V) {
  const SCEV *S = SE.getSCEV(V);
  if (SE.isLoopInvariant(S, &L))
    return Affine{S, SE.getZero(SE.getEffectiveSCEVType(S->getType()))};
  auto *Recurrence = dyn_cast<SCEVAddRecExpr>(S);
  if (!Recurrence || Recurrence->getLoop() != &L || !Recurrence->isAffine())
    return std::nullopt;
  return Affine{Recurrence->getStart(), Recurrence->getOperand(1)};
}

std::optional<Affine> FootprintFinder::extend(Value *Narrow, bool IsSigned) {
  std::optional<Affine> A = askEvolution(Narrow);
  if (!A)
    return std::nullopt;
  auto Extended = [&](const SCEV *S) {
    return IsSigned ? SE.getSignExtendExpr(S, Int64)
                    : SE.getZeroExtendExpr(S, Int64);
  };
  if (A->Step->isZero())
    return Affine{Extended(A->Start), constant(0)};

  Progression New = progressionOf(*A);
  const SCEV *Unit = SE.getSignExtendExpr(New.Unit, Int64);
  auto MemberOf = [&](const Progression &P, int64_t Position) {
    return Affine{SE.getAddExpr(Extended(P.Start),
                                SE.getMulExpr(constant(Position), Unit)),
                  SE.getMulExpr(constant(P.PerTrip), Unit)};
  };
  for (NarrowIndex &Known : Found.Indices)
    if (Known.IsSigned == IsSigned)
      if (std::optional<int64_t> Position = join(Known, New))
        return MemberOf(Known, *Position);
  Found.Indices.push_back({New, IsSigned});
  return MemberOf(New, 0);
}

std::optional<Affine> FootprintFinder::evaluateParts(const Expansion &E,
                                                     unsigned Depth) {
  if (E.Narrow && E.Narrow->Source &&
      E.Narrow->Source->getType()->isIntegerTy(32))
    return extend(E.Narrow->Source, E.IsSExt);
  if (E.Shape == Expansion::Leaf)
    return std::nullopt;
  std::optional<Affine> A = evaluate(*E.Left, Depth);
  if (!A || E.Shape == Expansion::Copy)
    return A;
  std::optional<Affine> B = evaluate(*E.Right, Depth);
  if (!B)
    return std::nullopt;
  if (E.Shape == Expansion::Sum)
    return Affine{SE.getAddExpr(A->Start, B->Start),
                  SE.getAddExpr(A->Step, B->Step)};
  if (!A->Step->isZero())
    std::swap(A, B);
  if (!A->Step->isZero())
    return std::nullopt;
  return Affine{SE.getMulExpr(A->Start, B->Start),
                SE.getMulExpr(A->Start, B->Step)};
}

/// \p E has 64 bits.
std::optional<Affine> FootprintFinder::evaluate(const Expansion &E,
                                                unsigned Depth) {
  if (E.Form->isConstant())
    return Affine{constant(E.Form->constant()), constant(0)};
  Value *V = E.Source;
  if (V && SE.getTypeSizeInBits(V->getType()) != 64)
    return std::nullopt;
  if (!V || (!L.isLoopInvariant(V) && ++Depth <= MaxDepth))
    if (std::optional<Affine> Parts = evaluateParts(E, Depth))
      return Parts;
  return V ? askEvolution(V) : std::nullopt;
}

bool FootprintFinder::addAccess(Instruction &Access, const Expansion &Tree) {
  Type *Ty = getLoadStoreType(&Access);
  std::optional<Affine> Address = evaluate(Tree, /*Depth=*/0);
  if (!Address || !Address->Start->getType()->isPointerTy() ||
      !Ty->isSingleValueType() || Found.Indices.size() > MaxIndices)
    return false;

  Progression New = progressionOf(*Address);
  std::optional<int64_t> Position;
  Stream *S = find_if(Found.Streams, [&](Stream &Known) {
    return Known.Ty == Ty && (Position = join(Known, New));
  });
  if (!Position) {
    auto *Base = dyn_cast<SCEVUnknown>(SE.getPointerBase(New.Start));
    if (!Base || Found.Streams.size() == MaxStreams)
      return false;
    int64_t Size = SE.getDataLayout().getTypeStoreSize(Ty).getFixedValue();
    S = &Found.Streams.emplace_back(
        Stream{New, getUnderlyingObject(Base->getValue()), Ty, Size});
  }
  S->IsWritten |= isa<StoreInst>(Access);
  S->IsConstant &= Access.hasMetadata(LLVMContext::MD_invariant_load);
  Found.Places[&Access] = {S - Found.Streams.begin(), Position.value_or(0)};
  return true;
}

static bool isRestricted(const Stream &S) {
  auto *Parameter = dyn_cast<Argument>(S.Object);
  return Parameter && Parameter->hasNoAliasAttr();
}

static bool mayConflict(const Stream &A, const Stream &B) {
  if ((!A.IsWritten && !B.IsWritten) || A.IsConstant || B.IsConstant)
    return false;
  if (A.Object == B.Object)
    return true;
  return !(isIdentifiedObject(A.Object) && isIdentifiedObject(B.Object)) &&
         !(isRestricted(A) && isa<Argument>(B.Object)) &&
         !(isRestricted(B) && isa<Argument>(A.Object));
}

static bool findConflicts(Footprint &Found) {
  for (auto [I, A] : enumerate(Found.Streams))
    for (auto [J, B] : enumerate(ArrayRef(Found.Streams).take_front(I))) {
      if (!mayConflict(A, B))
        continue;
      // Streams in one array usually interleave, so the test would fail. A
      // restricted pointer never pays for a test.
      if (A.Object == B.Object || isRestricted(A) || isRestricted(B))
        return false;
      Found.Conflicts.emplace_back(I, J);
    }
  return Found.Conflicts.size() <= MaxConflicts;
}

std::optional<Footprint> ptxfold::findFootprint(const Loop &L,
                                                const LoopAnalyses &Analyses) {
  ScalarEvolution &SE = Analyses.SE;
  Decomposition Body;
  decomposeBlocks(Body, L.getBlocksSet(), Analyses.DT, Analyses.LI, SE);
  Footprint Found;
  FootprintFinder Finder(L, SE, Found);
  for (const auto &[Site, Tree] : Body.Addresses)
    if (Site.AddressSpace == Space::Global &&
        !Finder.addAccess(Site.instruction(), *Tree))
      return std::nullopt;

  for (auto [Number, Position] : make_second_range(Found.Places))
    if (const Stream &S = Found.Streams[Number];
        S.IsWritten && (Position % S.Size || S.PerTrip % S.Size))
      return std::nullopt;
  if (!findConflicts(Found))
    return std::nullopt;

  Found.LastTrip = SE.getBackedgeTakenCount(&L);
  if (isa<SCEVCouldNotCompute>(Found.LastTrip) ||
      SE.getTypeSizeInBits(Found.LastTrip->getType()) > 64)
    return std::nullopt;
  return Found;
}
