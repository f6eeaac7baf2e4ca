//===- CostModel.cpp - What a recipe costs the machine --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The integer units are 32 bits wide, apart from IMAD.WIDE. The costs and
// weights are in Support/MachineModel.def.
//
//===----------------------------------------------------------------------===//

#include "Addressing/CostModel.h"
#include "Addressing/Decomposer.h"
#include "Analysis/Liveness.h"
#include "Analysis/LoopSummary.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::ptxfold;

float CostModel::weightAt(unsigned Level) const {
  bool InShortLoop =
      Level == Book.currentLevel() && ShortLoops.contains(Book.currentLoop());
  float Weight = InShortLoop ? Model.ShortLoopWeight / Model.LoopWeight : 1;
  for (Level = std::min(Level, Model.MaxWeightedDepth); Level; --Level)
    Weight *= Model.LoopWeight;
  return Weight;
}

static unsigned registersFor(const Step &S) { return S.Width > 32 ? 2 : 1; }

/// The values that no recipe for \p P can do without.
static void addOpaqueValues(const Polynomial &P, const Decomposition &Addresses,
                            DenseSet<const Atom *> &Seen,
                            SmallVectorImpl<const Value *> &Values) {
  for (const Term &T : P.terms()) {
    for (const Atom *A : T.Product.factors()) {
      if (!Seen.insert(A).second)
        continue;
      // A recurrence may replace an induction.
      if (A->Opaque && !Addresses.Inductions.lookup(A).Step)
        Values.push_back(A->Opaque);
      for (const Polynomial *Operand : {A->Left, A->Right})
        if (Operand)
          addOpaqueValues(*Operand, Addresses, Seen, Values);
    }
  }
}

/// The instructions that stay live once every address has been rewritten.
static DenseSet<const Value *> findSurvivors(Function &F,
                                             const Decomposition &Addresses) {
  DenseSet<const Use *> Planned;
  DenseSet<const Atom *> Seen;
  SmallVector<const Value *> Roots;
  for (const Address &A : Addresses.Addresses) {
    Planned.insert(A.Site.Operand);
    addOpaqueValues(*A.Tree->Form, Addresses, Seen, Roots);
  }
  for (Instruction &I : instructions(F))
    if (isLiveRoot(I) && !I.isDroppable())
      Roots.push_back(&I);
  return findLiveInstructions(
      std::move(Roots), [&](const Use &U) { return !Planned.contains(&U); });
}

CostModel::CostModel(Function &F, const LoopAnalyses &Analyses,
                     const MachineModel &Model, const Decomposition &Addresses,
                     const RecipeBook &Book)
    : Model(Model), Book(Book), Survivors(findSurvivors(F, Addresses)) {
  bool CountTrips = mayCountTrips(Analyses.LI);
  for (const Loop *L : Analyses.LI.getLoopsInPreorder()) {
    unsigned MaxTrips = CountTrips && L->isInnermost()
                            ? Analyses.SE.getSmallConstantMaxTripCount(L)
                            : 0;
    if (MaxTrips && MaxTrips <= Model.MaxShortTripCount)
      ShortLoops.insert(L);
    if (ptxasWillUnroll(*L, Model,
                        [&](const Instruction &I) { return survives(&I); }))
      UnrolledLater.insert(L);
  }
}

bool CostModel::survives(const Value *V) const { return Survivors.contains(V); }

CostModel::State &CostModel::stateOf(const Step &S) {
  if (S.Id >= States.size())
    States.resize(Book.steps().size());
  return States[S.Id];
}

float CostModel::share(const Step &S) {
  return IsFirstPlan || Undivided ? 1 : 1.0F / std::max(stateOf(S).Sharers, 1U);
}

static float wideMulAddInstructions(const Step &S, const MachineModel &Model) {
  if (S.isWideProduct())
    return Model.WideMulAddCost;
  // Each sign that has to be spread over a register takes a shift.
  auto Signs = [](const Step *Factor) {
    return Factor->isExtension() && Factor->Opcode == Instruction::SExt;
  };
  if (!S.Y)
    return Model.WideAddCost;
  if (S.Y->Kind == Step::Constant)
    return (isPowerOf2_64(S.Y->Number) ? Model.WideShiftAddCost
                                       : Model.WideScaleAddCost) +
           Signs(S.X);
  auto Partials = [&](const Step *Factor) {
    return Factor->isExtension() ? Signs(Factor) * Model.SignedFactorCost : 1;
  };
  return Model.WideMulAddCost + Partials(S.X) + Partials(S.Y);
}

float CostModel::machineInstructions(const Step &S) {
  switch (S.Kind) {
  case Step::Constant:
    return 0;
  case Step::Given:
    if (!isa<PHINode>(S.Existing))
      return 0;
    return registersFor(S) * (survives(S.Existing) ? Model.CounterCost : 1);
  case Step::Operation:
    if (S.isExtension())
      return S.X->Width < 32;
    return registersFor(S) *
           (S.Opcode == Instruction::UDiv && !isPowerOf2_64(S.Y->Number)
                ? Model.ConstantDivisionCost
                : 1);
  case Step::MulAdd:
    // ptxas fuses a shift into its add, unless it has several.
    if (S.Width > 32 && S.Y && !S.isWideProduct() &&
        isPowerOf2_64(S.Y->Number) && stateOf(S).Sharers <= 1)
      return 0;
    [[fallthrough]];
  case Step::Recurrence:
    return S.Width > 32 ? wideMulAddInstructions(S, Model) : 1;
  }
  llvm_unreachable("unknown kind of step");
}

/// Constants, symbols and kernel parameters need no register of the thread.
static bool isFreeToHold(const Step &S) {
  if (S.Kind != Step::Given)
    return S.Kind == Step::Constant;
  return isa<Constant, Argument>(S.Existing->stripPointerCasts());
}

/// What is held in registers for a user of \p S: extensions are redone.
static const Step *heldFor(const Step *S) {
  return S->isExtension() && S->X->Width == 32 ? S->X : S;
}

static bool isCounter(const Step *S) {
  return S && isa_and_present<PHINode>(heldFor(S)->Existing);
}

/// Whether ptxas turns \p S into constant offsets in the copies of a loop.
static bool foldsWhenUnrolled(const Step &S) {
  if (S.Kind == Step::Recurrence)
    return S.X->Kind == Step::Constant;
  if (S.Kind == Step::MulAdd)
    return S.Width <= 32 && (!S.Y || S.Y->Kind == Step::Constant);
  return S.Kind == Step::Given;
}

/// The cost of \p S without its operands, in one iteration at \p Level.
float CostModel::costOfStep(const Step &S, unsigned Level) {
  bool Carried = S.Kind == Step::Recurrence;
  float Cost = machineInstructions(S);
  if (Carried && S.Width > 32 && !S.isWideProduct())
    Cost += Model.PairCopyCost;
  if (Level == Book.currentLevel() &&
      UnrolledLater.contains(Book.currentLoop())) {
    if (foldsWhenUnrolled(S))
      Cost /= Model.UnrollWeight;
    else if (S.Kind == Step::MulAdd && any_of(S.operands(), isCounter))
      Cost = (Cost + Model.CopiedCounterCost) * Model.UnrollWeight;
    else
      Cost *= Model.UnrollWeight;
  }
  return Carried ? Cost + Model.RegisterCost * registersFor(S) : Cost;
}

float CostModel::costOfUse(const Step &Used, unsigned UserLevel) {
  const Step &S = *heldFor(&Used);
  unsigned Level = Book.levelOf(S);
  float Cost = 0;
  State &Its = stateOf(S);
  if (UserLevel > std::max(Level, Its.CarriedTo) && !isFreeToHold(S) &&
      std::exchange(Its.LastCarry, Visit) != Visit)
    Cost +=
        Model.RegisterCost * registersFor(S) * weightAt(UserLevel) * share(S);
  if (Its.Committed || std::exchange(Its.LastVisit, Visit) == Visit)
    return Cost;

  Cost +=
      costOfStep(S, Level) * weightAt(Level) * (&S == Unshared ? 1 : share(S));
  for (const Step *Operand : S.operands())
    if (Operand)
      Cost += costOfUse(*Operand, S.Cycle && Operand == S.Z ? 0 : Level);
  return Cost;
}

float CostModel::costOf(const Step &S, bool AsSharedAddress) {
  ++Visit;
  unsigned Level = Book.currentLevel();
  // The access itself adds a uniform register to the thread's.
  if (AsSharedAddress && S.Kind == Step::MulAdd && !S.Y &&
      S.X->Kind == Step::Recurrence && S.X->IsUniform &&
      Book.levelOf(S) == Level && !isCommitted(S))
    return costOfUse(*S.X, Level) + costOfUse(*S.Z, Level) +
           Model.UniformAddCost * weightAt(Level);
  return costOfUse(S, Level);
}

// A later address reuses whichever candidate was chosen for its index, so the
// sharers of the last step would only favor the first plan's choice.
float CostModel::costOfPart(const Step &S) {
  SaveAndRestore Last(Unshared, &S);
  return costOf(S, /*AsSharedAddress=*/false);
}

void CostModel::noteCandidate(const Step &S, const Step *Chained,
                              unsigned Depth) {
  constexpr unsigned MaxDepth = 6;
  State &Its = stateOf(S);
  if (!IsFirstPlan || Depth == MaxDepth || &S == Chained ||
      std::exchange(Its.LastSharer, AddressNumber) == AddressNumber)
    return;
  ++Its.Sharers;
  for (const Step *Operand : S.operands())
    if (Operand)
      noteCandidate(*Operand, Chained, Depth + 1);
}

void CostModel::commitUse(const Step &Used, unsigned UserLevel) {
  stateOf(Used).Committed |= &Used != heldFor(&Used);
  const Step &S = *heldFor(&Used);
  State &Its = stateOf(S);
  Its.CarriedTo = std::max(Its.CarriedTo, UserLevel);
  if (std::exchange(Its.Committed, true))
    return;
  for (const Step *Operand : S.operands())
    if (Operand)
      commitUse(*Operand, S.Cycle && Operand == S.Z ? 0 : Book.levelOf(S));
}

void CostModel::commit(const Step &S, bool AsSharedAddress) {
  SaveAndRestore InFull(Undivided, true);
  PlanCost += costOf(S, AsSharedAddress);
  commitUse(S, Book.currentLevel());
}

float CostModel::endPlan() {
  for (State &S : States)
    S = {S.Sharers};
  IsFirstPlan = false;
  return std::exchange(PlanCost, 0);
}
