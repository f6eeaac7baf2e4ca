//===- CostModel.cpp - What a recipe costs the machine --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Instruction counts are those of ptxas 12.9 for sm_80 and sm_90, whose integer
// units are 32 bits wide but for IMAD.WIDE.
//
//===----------------------------------------------------------------------===//

#include "Addressing/CostModel.h"
#include "Addressing/Decomposer.h"
#include "Loops/Unrolling.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// How much more an instruction matters inside a loop than outside it.
static constexpr float LoopWeight = 3;
/// The remainder of an unrolled loop has one to three trips, or none.
static constexpr float BriefLoopWeight = 1.5;
/// A register that is live throughout a loop, in instructions of that loop.
static constexpr float RegisterCost = 0.15;

/// ptxas makes four copies of a body, and keeps one of each constant bump.
static constexpr float UnrollWeight = 2.5;

/// A counter that no address needs can move to the uniform datapath.
static constexpr float CounterCost = 0.8;
/// ptxas often copies a 64-bit sum to the register pair that a phi needs.
static constexpr float PairCopyCost = 0.7;

/// Not zero, for ptxas sometimes runs out of uniform registers.
static constexpr float UniformAddCost = 0.15;

/// Three of the four copies have to work out their own value of a counter.
static constexpr float CopiedCounterCost = 0.75;

float CostModel::weightAt(unsigned Level) const {
  constexpr unsigned MaxLevel = 6;
  bool InBriefLoop =
      Level == Book.currentLevel() && BriefLoops.contains(Book.currentLoop());
  float Weight = InBriefLoop ? BriefLoopWeight / LoopWeight : 1;
  for (Level = std::min(Level, MaxLevel); Level; --Level)
    Weight *= LoopWeight;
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

CostModel::CostModel(Function &F, const LoopInfo &LI,
                     const Decomposition &Addresses, const RecipeBook &Book)
    : Book(Book), BriefLoops(Addresses.BriefLoops) {
  DenseSet<const Use *> Planned;
  DenseSet<const Atom *> Seen;
  SmallVector<const Value *> Work;
  for (const Address &A : Addresses.Addresses) {
    Planned.insert(A.Site.Operand);
    addOpaqueValues(*A.Tree->Form, Addresses, Seen, Work);
  }
  for (Instruction &I : instructions(F))
    if (I.isTerminator() || I.mayHaveSideEffects())
      Work.push_back(&I);
  while (!Work.empty()) {
    auto *I = dyn_cast<Instruction>(Work.pop_back_val());
    if (!I || I->isDroppable() || !Survivors.insert(I).second)
      continue;
    for (const Use &Operand : I->operands())
      if (!Planned.contains(&Operand))
        Work.push_back(Operand);
  }
  for (const Loop *L : LI.getLoopsInPreorder())
    if (ptxasWillUnroll(*L, [&](const Instruction &I) { return survives(&I); }))
      UnrolledLater.insert(L);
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

static float wideMulAddInstructions(const Step &S) {
  if (S.isWideProduct())
    return 1;
  // Each sign that has to be spread over a register takes a shift.
  auto Signs = [](const Step *Factor) {
    return Factor->isExtension() && Factor->Opcode == Instruction::SExt;
  };
  if (!S.Y)
    return 2;
  if (S.Y->Kind == Step::Constant)
    return (isPowerOf2_64(S.Y->Number) ? 2 : 1.5F) + Signs(S.X);
  auto Partials = [&](const Step *Factor) {
    return Factor->isExtension() ? Signs(Factor) * 1.5F : 1;
  };
  return 1 + Partials(S.X) + Partials(S.Y);
}

float CostModel::machineInstructions(const Step &S) {
  switch (S.Kind) {
  case Step::Constant:
    return 0;
  case Step::Given:
    if (!isa<PHINode>(S.Existing))
      return 0;
    return registersFor(S) * (survives(S.Existing) ? CounterCost : 1);
  case Step::Operation:
    if (S.isExtension())
      return S.X->Width < 32;
    return registersFor(S) *
           (S.Opcode == Instruction::UDiv && !isPowerOf2_64(S.Y->Number) ? 3
                                                                         : 1);
  case Step::MulAdd:
    // ptxas fuses a shift into its add, unless it has several.
    if (S.Width > 32 && S.Y && !S.isWideProduct() &&
        isPowerOf2_64(S.Y->Number) && stateOf(S).Sharers <= 1)
      return 0;
    [[fallthrough]];
  case Step::Recurrence:
    return S.Width > 32 ? wideMulAddInstructions(S) : 1;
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

/// The price of \p S without its operands, in one iteration at \p Level.
float CostModel::costOfStep(const Step &S, unsigned Level) {
  bool Carried = S.Kind == Step::Recurrence;
  float Cost = machineInstructions(S);
  if (Carried && S.Width > 32 && !S.isWideProduct())
    Cost += PairCopyCost;
  if (Level == Book.currentLevel() &&
      UnrolledLater.contains(Book.currentLoop())) {
    if (foldsWhenUnrolled(S))
      Cost /= UnrollWeight;
    else if (S.Kind == Step::MulAdd && any_of(S.operands(), isCounter))
      Cost = (Cost + CopiedCounterCost) * UnrollWeight;
    else
      Cost *= UnrollWeight;
  }
  return Carried ? Cost + RegisterCost * registersFor(S) : Cost;
}

float CostModel::costOfUse(const Step &Used, unsigned UserLevel) {
  const Step &S = *heldFor(&Used);
  unsigned Level = Book.levelOf(S);
  float Cost = 0;
  State &Its = stateOf(S);
  if (UserLevel > std::max(Level, Its.CarriedTo) && !isFreeToHold(S) &&
      std::exchange(Its.LastCarry, Visit) != Visit)
    Cost += RegisterCost * registersFor(S) * weightAt(UserLevel) * share(S);
  if (Its.Committed || std::exchange(Its.LastVisit, Visit) == Visit)
    return Cost;

  Cost += costOfStep(S, Level) * weightAt(Level) * share(S);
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
           UniformAddCost * weightAt(Level);
  return costOfUse(S, Level);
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
