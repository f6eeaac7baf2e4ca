//===- GuardedLoops.cpp - Unroll loops without counting their trips -------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The trips of a grid-stride loop take a division to count, so neither LLVM nor
// ptxas unrolls it, and each load waits for the one before. No count is needed:
//
//                                     for (; i < n - 3 * step; i += 4 * step)
//   for (; i < n; i += step)    =>      use(p[i]), ..., use(p[i + 3 * step]);
//     use(p[i]);                      for (; i < n; i += step)
//                                       use(p[i]);
//
// The same serves a constant step that ptxas would leave, and takes pairs of
// trips from the remainder of a loop that LLVM has unrolled.
//
// Proof. Let the loop repeat while its tested value T is below n, in the signed
// or the unsigned order, and let T grow by s in each trip. The limit is n - k *
// s if k * s is positive and the subtraction does not overflow, and otherwise
// the least number, which no T is below. So T < limit means that T, ..., T + k
// * s do not wrap and are all below n: the source passes those tests. Only
// these are left out, so the copies run exactly the trips that the source
// would, and whatever is left goes to the loop as written. No flag is relied
// on.
//
//===----------------------------------------------------------------------===//

#include "Analysis/AssemblyText.h"
#include "Analysis/LoopBody.h"
#include "Analysis/RangeFacts.h"
#include "Analysis/RegisterPressure.h"
#include "Analysis/UnrollPrediction.h"
#include "Loops/Copying.h"
#include "Loops/Unrolling.h"
#include "Support/MachineModel.h"
#include "Support/RewriteRemark.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

static cl::opt<bool> UnrollUncounted(
    "ptxfold-unroll-uncounted", cl::init(true),
    cl::desc("Unroll grid-stride loops behind a test of their counter"));
static cl::opt<bool> SplitRemainders(
    "ptxfold-split-remainders", cl::init(true),
    cl::desc("Run the remainder of an unrolled inner loop in pairs of trips"));

using FoldingBuilder = IRBuilder<InstSimplifyFolder>;

namespace {
/// A loop repeats at least while Tested < Bound.
struct ExitTest {
  PHINode *Counter;
  /// The counter's value for the next trip. With a constant step, LLVM may test
  /// the counter itself.
  Value *Tested;
  Value *Step;
  /// This is wider than the counter if the loop compares an extension of it.
  Value *Bound;
  bool IsSigned;

  bool isWidened() const { return Bound->getType() != Counter->getType(); }
  CmpInst::Predicate below() const {
    return IsSigned && !isWidened() ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT;
  }
};
} // namespace

static std::optional<ExitTest> matchExitTest(const Loop &L) {
  ICmpInst *Compare = L.getLatchCmpInst();
  if (!Compare)
    return std::nullopt;
  CmpInst::Predicate Repeats =
      L.getLoopLatch()->getTerminator()->getSuccessor(0) == L.getHeader()
          ? Compare->getPredicate()
          : Compare->getInversePredicate();
  Value *Tested = Compare->getOperand(0), *Bound = Compare->getOperand(1);
  if (L.isLoopInvariant(Tested)) {
    std::swap(Tested, Bound);
    Repeats = CmpInst::getSwappedPredicate(Repeats);
  }
  // A value that is below the bound also passes <= and !=.
  if (!L.isLoopInvariant(Bound) ||
      !(ICmpInst::isLT(Repeats) || ICmpInst::isLE(Repeats) ||
        Repeats == CmpInst::ICMP_NE))
    return std::nullopt;
  if (isa<SExtInst, ZExtInst>(Tested))
    Tested = cast<CastInst>(Tested)->getOperand(0);
  if (!Tested->getType()->isIntegerTy(32) &&
      !Tested->getType()->isIntegerTy(64))
    return std::nullopt;

  for (PHINode &Phi : L.getHeader()->phis()) {
    Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch()), *Step;
    if (match(Next, m_c_Add(m_Specific(&Phi), m_Value(Step))) &&
        (Tested == Next || (Tested == &Phi && isa<ConstantInt>(Step))) &&
        L.isLoopInvariant(Step) && !match(Step, m_NonPositive()))
      return ExitTest{&Phi, Tested, Step, Bound, CmpInst::isSigned(Repeats)};
  }
  return std::nullopt;
}

/// The limit of the proof above, for k = \p Steps.
static Value *emitLimit(const ExitTest &Test, unsigned Steps,
                        FoldingBuilder &Builder) {
  auto *Ty = cast<IntegerType>(Test.Counter->getType());
  APInt Greatest = APInt::getSignedMaxValue(Ty->getBitWidth());
  Value *Bound = Test.Bound;
  // Between zero and Greatest, the counter equals both of its extensions.
  if (Test.isWidened()) {
    Type *WideTy = Bound->getType();
    if (Test.IsSigned)
      Bound = Builder.CreateBinaryIntrinsic(Intrinsic::smax, Bound,
                                            ConstantInt::get(WideTy, 0));
    Bound = Builder.CreateTrunc(
        Builder.CreateBinaryIntrinsic(
            Intrinsic::umin, Bound,
            Builder.getInt(Greatest.zext(WideTy->getIntegerBitWidth()))),
        Ty);
  }
  if (!Steps)
    return Bound;
  // With 0 < Step <= Greatest / Steps, the product is exact and positive. The
  // subtraction has then overflowed unless its result is below the bound.
  Value *Limit = Builder.CreateSub(
      Bound, Builder.CreateMul(Test.Step, ConstantInt::get(Ty, Steps)));
  Value *IsExact = Builder.CreateAnd(
      Builder.CreateICmpULE(Test.Step, Builder.getInt(Greatest.udiv(Steps))),
      Builder.CreateICmp(Test.below(), Limit, Bound));
  bool IsSigned = CmpInst::isSigned(Test.below());
  return Builder.CreateSelect(IsExact, Limit,
                              IsSigned ? Builder.getInt(~Greatest)
                                       : ConstantInt::get(Ty, 0));
}

/// Appends a trip of \p L to \p End, which has no terminator, and returns the
/// block in which it ends. \p State has the values of the header's phis, which
/// are moved on by the trip.
static BasicBlock *appendTrip(const Loop &L, BasicBlock *End,
                              SmallVectorImpl<Value *> &State,
                              ValueToValueMapTy &Map,
                              SmallVectorImpl<BasicBlock *> &Added) {
  Map.clear();
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock *BB : L.blocks()) {
    Blocks.push_back(CloneBasicBlock(BB, Map));
    Blocks.back()->insertInto(End->getParent(), L.getLoopPreheader());
    Map[BB] = Blocks.back();
  }
  for (auto [Phi, Now] : zip_equal(L.getHeader()->phis(), State)) {
    auto *Copy = cast<PHINode>(Map[&Phi]);
    Map[&Phi] = Now;
    Copy->eraseFromParent();
  }
  auto *Latch = cast<BasicBlock>(Map[L.getLoopLatch()]);
  Latch->getTerminator()->eraseFromParent();
  remapInstructionsInBlocks(Blocks, Map);
  // What restricted pointers promise within one trip does not hold across two.
  SmallVector<MDNode *> Scopes;
  identifyNoAliasScopesToClone(L.getBlocks(), Scopes);
  cloneAndAdaptNoAliasScopes(Scopes, Blocks, End->getContext(), "trip");

  for (auto [Phi, Now] : zip_equal(L.getHeader()->phis(), State))
    Now = copyOf(Phi.getIncomingValueForBlock(L.getLoopLatch()), Map);
  BranchInst::Create(Blocks.front(), End);
  append_range(Added, Blocks);
  return Latch;
}

/// Runs \p Copies trips at a time ahead of \p L, if that many are left: once,
/// or as often as possible if \p Repeat.
static void prependTrips(Loop &L, unsigned Copies, bool Repeat,
                         const LoopAnalyses &Analyses) {
  BasicBlock *Guard = prepareToCopy(L, Analyses);
  BasicBlock *Rest = L.getLoopPreheader(), *Exit = L.getExitBlock();
  auto *OldBranch = cast<BranchInst>(L.getLoopLatch()->getTerminator());
  ExitTest Test = *matchExitTest(L);
  Function &F = *Guard->getParent();
  FoldingBuilder Builder(F.getContext(), InstSimplifyFolder(F.getDataLayout()));

  // The guard may branch on the start, the step and the bound, since the source
  // does at the end of its first trip.
  Guard->getTerminator()->eraseFromParent();
  Builder.SetInsertPoint(Guard);
  Builder.SetCurrentDebugLocation(OldBranch->getDebugLoc());
  Value *Start = Test.Counter->getIncomingValueForBlock(Rest);
  Value *Limit = emitLimit(Test, Copies - 1, Builder);
  // The start is the first tested value, or one step before it.
  Value *Enters = Builder.CreateICmp(Test.below(), Start,
                                     Test.Tested == Test.Counter
                                         ? emitLimit(Test, Copies - 2, Builder)
                                         : Limit);
  auto *Top = BasicBlock::Create(F.getContext(), "unrolled", &F, Rest);
  Builder.CreateCondBr(Enters, Top, Rest);

  SmallVector<Value *> State;
  Builder.SetInsertPoint(Top);
  for (PHINode &Phi : L.getHeader()->phis()) {
    PHINode *Copy = Builder.CreatePHI(Phi.getType(), 2);
    Copy->addIncoming(Phi.getIncomingValueForBlock(Rest), Guard);
    State.push_back(Copy);
  }
  ValueToValueMapTy Map;
  SmallVector<BasicBlock *> Added = {Top};
  BasicBlock *End = Top;
  for (unsigned Copy = 0; Copy != Copies; ++Copy)
    End = appendTrip(L, End, State, Map, Added);

  auto *After = BasicBlock::Create(F.getContext(), "unrolled.end", &F, Rest);
  Builder.SetInsertPoint(End);
  Loop *Parent = L.getParentLoop(), *Home = Parent;
  if (Repeat) {
    Builder.CreateCondBr(
        Builder.CreateICmp(Test.below(), copyOf(Test.Tested, Map), Limit), Top,
        After);
    for (auto [Phi, Next] : zip_equal(Top->phis(), State))
      Phi.addIncoming(Next, End);
    Home = Analyses.LI.AllocateLoop();
    Parent ? Parent->addChildLoop(Home) : Analyses.LI.addTopLevelLoop(Home);
  } else {
    Builder.CreateBr(After);
  }
  for (BasicBlock *BB : Added)
    Home->addBasicBlockToLoop(BB, Analyses.LI);
  if (Parent)
    Parent->addBasicBlockToLoop(After, Analyses.LI);

  // The source's own test of the last trip says whether any are left.
  Builder.SetInsertPoint(After);
  Value *Condition = copyOf(OldBranch->getCondition(), Map);
  if (auto *Compare = dyn_cast<Instruction>(Condition);
      Compare && Compare->use_empty())
    Compare->moveBefore(*After, After->end());
  bool RepeatsIfTrue = OldBranch->getSuccessor(0) == L.getHeader();
  Builder.CreateCondBr(Condition, RepeatsIfTrue ? Rest : Exit,
                       RepeatsIfTrue ? Exit : Rest);
  for (PHINode &Result : Exit->phis())
    Result.addIncoming(copyOf(Result.getIncomingValue(0), Map), After);
  Builder.SetInsertPoint(Rest, Rest->begin());
  for (auto [Phi, Next] : zip_equal(L.getHeader()->phis(), State)) {
    PHINode *Resumed = Builder.CreatePHI(Phi.getType(), 2);
    Resumed->addIncoming(Phi.getIncomingValueForBlock(Rest), Guard);
    Resumed->addIncoming(Next, After);
    Phi.setIncomingValueForBlock(Rest, Resumed);
  }

  mergeBlocks(Added, Analyses.LI);
  if (Repeat)
    Home->setLoopAlreadyUnrolled();
  L.setLoopAlreadyUnrolled();
  Analyses.DT.recalculate(F);
}

/// Whether ptxas will not start a later load before \p I, or \p I may keep the
/// first trip from ending.
static bool isInTheWay(const Instruction &I) {
  if (auto *Call = dyn_cast<CallBase>(&I))
    return isa<IntrinsicInst>(Call) ? !Call->willReturn()
                                    : !isArithmeticAssembly(*Call);
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return I.isVolatile() || Update->getOrdering() != AtomicOrdering::Monotonic;
  // These divisions have a slow path behind a branch.
  return I.isVolatile() || I.isAtomic() || I.getOpcode() == Instruction::FDiv ||
         (I.isIntDivRem() && I.getType()->getScalarSizeInBits() > 32 &&
          !isa<Constant>(I.getOperand(1)));
}

/// Whether more copies of \p L would put more loads in flight.
static bool waitsForLoads(const Loop &L, const MachineModel &Model) {
  LoopBody Body(L);
  return Body.LoadsOverlap && !Body.IndexesLocalArray &&
         Body.Size <= Model.MaxGuardedSize &&
         none_of(L.blocks(),
                 [](const BasicBlock *BB) { return any_of(*BB, isInTheWay); });
}

/// The most trips of \p L, if it looks like the remainder that LLVM's unroller
/// leaves, and otherwise 0.
static unsigned remainderTrips(const Loop &L, const ExitTest &Test,
                               const MachineModel &Model) {
  const APInt *Mask;
  return match(Test.Bound, m_And(m_Value(), m_LowBitMask(Mask))) &&
                 Mask->ult(Model.UsualCopies) && match(Test.Step, m_One()) &&
                 Test.Tested != Test.Counter &&
                 match(Test.Counter->getIncomingValueForBlock(
                           L.getLoopPredecessor()),
                       m_Zero())
             ? Mask->getZExtValue()
             : 0;
}

/// ptxas or ptxfold-unroll-strided-loops unrolls a signed loop with a constant
/// step, and LLVM one whose count is cheap to find.
static bool isLeftToOthers(const Loop &L, const ExitTest &Test) {
  ICmpInst *Compare = L.getLatchCmpInst();
  std::optional<InductionVariable> Counter = unrollableCounter(L);
  return isa<Constant>(Test.Step) &&
         (match(Test.Step, m_One()) || Compare->isEquality() ||
          (Counter && (Compare->isSigned() || hasKnownTripCount(L, *Counter))));
}

/// The most copies of \p L whose loads fit in registers, without a loss of
/// occupancy.
static unsigned copiesThatFit(const Loop &L, const RegisterPressure &Pressure,
                              const MachineModel &Model) {
  unsigned Loaded = LoopBody(L).Loaded, Copies = Model.UnrollFactor;
  for (; Copies > 1; Copies /= 2) {
    unsigned Needed = Pressure.peakIn(L.getBlocks()) + (Copies - 1) * Loaded;
    if (Needed <= registerLimit(*L.getHeader()->getParent(), Model) &&
        residentWarps(Needed, Model) >= residentWarps(Pressure.peak(), Model))
      break;
  }
  return Copies;
}

bool ptxfold::unrollBehindGuards(Function &F, const LoopAnalyses &Analyses,
                                 const MachineModel &Model) {
  if (!mayChooseUnrollFactors() || F.hasOptSize() ||
      !mayCountTrips(Analyses.LI))
    return false;
  struct Choice {
    Loop *L;
    unsigned Copies;
    bool IsRemainder;
  };
  SmallVector<Choice> Chosen;
  std::optional<RegisterPressure> Pressure;
  for (Loop *L : Analyses.LI.getLoopsInPreorder()) {
    std::optional<ExitTest> Test =
        L->isInnermost() ? matchExitTest(*L) : std::nullopt;
    if (!Test || !mayCopy(*L))
      continue;
    // The remainder of a loop that runs once is too small a part of the time.
    if (unsigned Trips = remainderTrips(*L, *Test, Model)) {
      if (SplitRemainders && Trips > 2 && !L->isOutermost() &&
          hasUnrollTransformation(L) == TM_SuppressedByUser &&
          waitsForLoads(*L, Model))
        Chosen.push_back({L, bit_floor(Trips), true});
      continue;
    }
    if (!UnrollUncounted || hasUnrollTransformation(L) & TM_Disable ||
        isLeftToOthers(*L, *Test) || !waitsForLoads(*L, Model))
      continue;
    if (!Pressure)
      Pressure.emplace(F, Model);
    if (unsigned Copies = copiesThatFit(*L, *Pressure, Model); Copies > 1)
      Chosen.push_back({L, Copies, false});
  }

  for (auto [L, Copies, IsRemainder] : Chosen) {
    const Instruction &At = *L->getLoopLatch()->getTerminator();
    if (!IsRemainder) {
      remarkOnRewrite(
          At, "guarded-loop",
          "loop is unrolled behind a test that enough trips are left");
      prependTrips(*L, Copies, /*Repeat=*/true, Analyses);
      continue;
    }
    remarkOnRewrite(At, "split-remainder",
                    "remainder of a loop runs several trips at a time");
    for (; Copies > 1; Copies /= 2)
      prependTrips(*L, Copies, /*Repeat=*/false, Analyses);
  }
  return !Chosen.empty();
}
