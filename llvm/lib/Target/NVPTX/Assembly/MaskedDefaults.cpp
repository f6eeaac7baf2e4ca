//===- MaskedDefaults.cpp - Drop defaults that nothing sees ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Triton gives the result of a masked load a default value, which takes an
// instruction for every one or two registers. Often only a store under the same
// mask uses the result:
//
//   mov x, 0;  @p ld x, [a];              @p ld x, [a];
//   y = x * x;                     =>     y = x * x;
//   @p st [b], y;                         @p st [b], y;
//
// Where p is false, x then holds an arbitrary value, as does all that is
// computed from it. Those computations must be safe on any input, stay within
// the thread, and end in a guarded instruction or an arm of a select whose
// condition implies p. A branch or a phi keeps the default. Without phis, each
// use sees the value of p that its load saw.
//
// ptxas takes a register with no default to be live from the function's entry.
// So only a few of the first loads lose theirs: those that ptxas would issue
// together anyway, before any branch, barrier or store.
//
//===----------------------------------------------------------------------===//

#include "Assembly/Assembly.h"
#include "Assembly/SimpleAssembly.h"
#include "Support/MachineModel.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

namespace {

/// A value that is arbitrary in one of its lanes, or in all, if one of some
/// conditions is false.
struct Arbitrary {
  static constexpr int AllLanes = -1;

  const Value *V;
  int Lane;
  /// A bit for each condition. With none, the value is always the right one.
  unsigned Conditions;
};

/// Follows the result of one masked load.
class Observers {
public:
  explicit Observers(const Value *Mask) { addConditions(Mask); }

  bool canSeeDefaultOf(const Instruction &Load) const;

private:
  void addConditions(const Value *Mask, unsigned Depth = 0);
  unsigned notImplied(unsigned Wanted, const Instruction &At,
                      const Value *Condition, bool Holds) const;
  std::optional<Arbitrary> follow(const Arbitrary &From, const Use &U) const;

  /// The mask is true if all of these are.
  SmallVector<const Value *, 8> Conditions;
};

} // namespace

static constexpr unsigned MaxMaskDepth = 3;
static constexpr unsigned MaxUses = 2048;

void Observers::addConditions(const Value *Mask, unsigned Depth) {
  const Value *Left, *Right;
  if (Depth == MaxMaskDepth ||
      !match(Mask, m_LogicalAnd(m_Value(Left), m_Value(Right)))) {
    Conditions.push_back(Mask);
    return;
  }
  addConditions(Left, Depth + 1);
  addConditions(Right, Depth + 1);
}

unsigned Observers::notImplied(unsigned Wanted, const Instruction &At,
                               const Value *Condition, bool Holds) const {
  if (!Condition->getType()->isIntegerTy(1))
    return Wanted;
  for (auto [Number, Needed] : enumerate(Conditions))
    if (Wanted >> Number & 1 &&
        isImpliedCondition(Condition, Needed, At.getDataLayout(), Holds) ==
            true)
      Wanted &= ~(1U << Number);
  return Wanted;
}

static bool isHarmless(const Instruction &I) {
  // Most of NVVM's arithmetic is not marked as speculatable.
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return Call->doesNotAccessMemory() && !Call->mayHaveSideEffects() &&
           !Call->isConvergent() && !Call->hasUBImplyingAttrs();
  return !isa<CallBase>(I) && !I.mayReadOrWriteMemory() &&
         isSafeToSpeculativelyExecuteWithVariableReplaced(&I);
}

/// The lane of \p U's user that is computed from \p Lane of its operand, or
/// nothing if none is.
static std::optional<int> laneAfter(const Use &U, int Lane) {
  const auto &I = *cast<Instruction>(U.getUser());
  uint64_t Index;
  if (match(&I, m_InsertElt(m_Value(), m_Value(), m_ConstantInt(Index))))
    return U.getOperandNo() == 1 ? int(Index) : Lane;
  if (Lane == Arbitrary::AllLanes)
    return Lane;
  if (match(&I, m_ExtractElt(m_Value(), m_ConstantInt(Index))))
    return Index == uint64_t(Lane) ? std::optional(Arbitrary::AllLanes)
                                   : std::nullopt;
  return !isa<BitCastInst>(I) && isNotCrossLaneOperation(&I)
             ? Lane
             : Arbitrary::AllLanes;
}

/// Returns what is arbitrary about the user, or nothing if it is an observer.
std::optional<Arbitrary> Observers::follow(const Arbitrary &From,
                                           const Use &U) const {
  const auto &I = *cast<Instruction>(U.getUser());
  Arbitrary Right{&I, Arbitrary::AllLanes, 0};
  if (std::optional<SimpleAssembly> Text = SimpleAssembly::read(I)) {
    if (!Text->Guard || Text->Guard == &U ||
        any_of(Text->Defaults, [&](auto &D) { return D.Source == &U; }) ||
        notImplied(From.Conditions, I, *Text->Guard, /*Holds=*/true))
      return std::nullopt;
    return Right;
  }
  if (!isHarmless(I))
    return std::nullopt;
  std::optional<int> Lane = laneAfter(U, From.Lane);
  if (!Lane)
    return Right;
  if (isa<SelectInst>(I) && U.getOperandNo() != 0)
    return Arbitrary{&I, *Lane,
                     notImplied(From.Conditions, I, I.getOperand(0),
                                /*Holds=*/U.getOperandNo() == 1)};
  return Arbitrary{&I, *Lane, From.Conditions};
}

bool Observers::canSeeDefaultOf(const Instruction &Load) const {
  SmallVector<Arbitrary> Pending{
      {&Load, Arbitrary::AllLanes,
       maskTrailingOnes<unsigned>(Conditions.size())}};
  DenseSet<std::tuple<const Value *, int, unsigned>> Seen;
  unsigned Uses = 0;
  while (!Pending.empty()) {
    Arbitrary From = Pending.pop_back_val();
    for (const Use &U : From.V->uses()) {
      std::optional<Arbitrary> To = follow(From, U);
      if (!To || ++Uses == MaxUses)
        return true;
      if (To->Conditions &&
          Seen.insert({To->V, To->Lane, To->Conditions}).second)
        Pending.push_back(*To);
    }
  }
  return false;
}

static bool hasUnusedDefaults(const Instruction &Load,
                              const SimpleAssembly &Text) {
  auto IsOverwritten = [&](const SimpleAssembly::Default &D) {
    return is_contained(Text.Written, D.Output);
  };
  return Text.Guard && !Text.Defaults.empty() && Text.Read.empty() &&
         all_of(Text.Defaults, IsOverwritten) &&
         Text.Guard->get()->getType()->isIntegerTy(1) &&
         !Observers(*Text.Guard).canSeeDefaultOf(Load);
}

static void dropDefaults(CallInst &Call, const SimpleAssembly &Text) {
  auto *Old = cast<InlineAsm>(Call.getCalledOperand());
  Call.setCalledOperand(
      InlineAsm::get(Old->getFunctionType(), Text.Main.Text.str() + ";",
                     Old->getConstraintString(), Old->hasSideEffects()));
}

/// The loads in assembly that come first, and do not wait for another load.
static SmallVector<std::pair<CallInst *, SimpleAssembly>, 8>
firstLoads(Function &F) {
  SmallVector<std::pair<CallInst *, SimpleAssembly>, 8> Loads;
  SmallPtrSet<const Value *, 32> Loaded;
  for (BasicBlock *BB = &F.getEntryBlock();
       BB && !BB->hasNPredecessorsOrMore(2); BB = BB->getSingleSuccessor()) {
    for (Instruction &I : *BB) {
      std::optional<SimpleAssembly> Text = SimpleAssembly::read(I);
      bool IsLoad = Text && Text->Main.Opcode.starts_with("ld.");
      if (Text ? !IsLoad && !Text->Main.Opcode.starts_with("createpolicy.")
               : I.mayHaveSideEffects())
        return Loads;
      bool Waits = any_of(I.operand_values(),
                          [&](const Value *V) { return Loaded.contains(V); });
      if (IsLoad && !Waits)
        Loads.emplace_back(cast<CallInst>(&I), *Text);
      if (IsLoad || Waits || isa<LoadInst>(I))
        Loaded.insert(&I);
    }
  }
  return Loads;
}

bool ptxfold::dropMaskedDefaults(Function &F, const MachineModel &Model) {
  uint64_t Registers = 0;
  bool Changed = false;
  for (const auto &[Load, Text] : firstLoads(F)) {
    if (Load->getType()->isVoidTy())
      continue;
    Registers +=
        divideCeil(F.getDataLayout().getTypeSizeInBits(Load->getType()), 32);
    if (Registers > Model.MaxUndefinedRegisters)
      break;
    if (hasUnusedDefaults(*Load, Text)) {
      dropDefaults(*Load, Text);
      Changed = true;
    }
  }
  return Changed;
}
