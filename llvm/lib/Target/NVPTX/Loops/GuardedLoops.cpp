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
// The same serves a constant step that ptxas would leave, and takes groups of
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

#include "Loops/Copier.h"
#include "Loops/Plan.h"
#include "Support/RewriteRemark.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::ptxfold;
using namespace llvm::PatternMatch;

using FoldingBuilder = IRBuilder<InstSimplifyFolder>;

bool ptxfold::canGuardCopies(const ExitTest &Test) {
  // A value that is below the bound also passes <= and !=.
  return (ICmpInst::isLT(Test.Repeats) || ICmpInst::isLE(Test.Repeats) ||
          Test.Repeats == CmpInst::ICMP_NE) &&
         is_contained({32U, 64U},
                      Test.Tested->getType()->getIntegerBitWidth()) &&
         (Test.Tested == Test.Counter.Next ||
          (Test.Tested == Test.Counter.Phi &&
           Test.Counter.hasConstantStep())) &&
         !match(Test.Counter.Step, m_NonPositive());
}

/// The order in which the counter is compared with a limit.
static CmpInst::Predicate below(const ExitTest &Test) {
  return CmpInst::isSigned(Test.Repeats) && !Test.isExtended()
             ? CmpInst::ICMP_SLT
             : CmpInst::ICMP_ULT;
}

/// The limit of the proof above, for k = \p Steps.
static Value *emitLimit(const ExitTest &Test, unsigned Steps,
                        FoldingBuilder &Builder) {
  auto *Ty = cast<IntegerType>(Test.Tested->getType());
  APInt Greatest = APInt::getSignedMaxValue(Ty->getBitWidth());
  Value *Bound = Test.Bound;
  // Between zero and Greatest, the counter equals both of its extensions.
  if (Test.isExtended()) {
    Type *WideTy = Bound->getType();
    if (CmpInst::isSigned(Test.Repeats))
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
      Bound, Builder.CreateMul(Test.Counter.Step, ConstantInt::get(Ty, Steps)));
  Value *IsExact = Builder.CreateAnd(
      Builder.CreateICmpULE(Test.Counter.Step,
                            Builder.getInt(Greatest.udiv(Steps))),
      Builder.CreateICmp(below(Test), Limit, Bound));
  bool IsSigned = CmpInst::isSigned(below(Test));
  return Builder.CreateSelect(IsExact, Limit,
                              IsSigned ? Builder.getInt(~Greatest)
                                       : ConstantInt::get(Ty, 0));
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
  Value *Limit = emitLimit(Test, Copies - 1, Builder);
  // The start is the first tested value, or one step before it.
  Value *Enters = Builder.CreateICmp(below(Test), *Test.Counter.Start,
                                     Test.Tested == Test.Counter.Phi
                                         ? emitLimit(Test, Copies - 2, Builder)
                                         : Limit);
  auto *Top = BasicBlock::Create(F.getContext(), "unrolled", &F, Rest);
  Builder.CreateCondBr(Enters, Top, Rest);

  allowResuming(L, *Guard);
  TripCopier Trips(L, *Guard, *Top);
  for (unsigned Copy = 0; Copy != Copies; ++Copy)
    Trips.appendTrip();
  auto *After = BasicBlock::Create(F.getContext(), "unrolled.end", &F, Rest);
  Builder.SetInsertPoint(Trips.end());
  Loop *Parent = L.getParentLoop();
  if (Repeat) {
    Builder.CreateCondBr(
        Builder.CreateICmp(below(Test), Trips.copyOf(Test.Tested), Limit), Top,
        After);
    Trips.closeLoop(Analyses.LI)->setLoopAlreadyUnrolled();
  } else {
    Builder.CreateBr(After);
    Trips.addTo(*Parent, Analyses.LI);
  }
  if (Parent)
    Parent->addBasicBlockToLoop(After, Analyses.LI);

  // The source's own test of the last trip says whether any are left.
  Builder.SetInsertPoint(After);
  Value *Condition = Trips.copyOf(OldBranch->getCondition());
  if (auto *Compare = dyn_cast<Instruction>(Condition);
      Compare && Compare->use_empty())
    Compare->moveBefore(*After, After->end());
  bool RepeatsIfTrue = OldBranch->getSuccessor(0) == L.getHeader();
  Builder.CreateCondBr(Condition, RepeatsIfTrue ? Rest : Exit,
                       RepeatsIfTrue ? Exit : Rest);
  Trips.leaveFrom(*After);
  Trips.resumeFrom(*After);
  L.setLoopAlreadyUnrolled();
  Analyses.DT.recalculate(F);
}

void ptxfold::unrollBehindGuard(Loop &L, const LoopPlan &Plan,
                                const LoopAnalyses &Analyses) {
  const Instruction &At = *L.getLoopLatch()->getTerminator();
  if (Plan.Method == LoopPlan::Guarded) {
    remarkOnRewrite(
        At, "guarded-loop",
        "loop is unrolled behind a test that enough trips are left");
    return prependTrips(L, Plan.Copies, /*Repeat=*/true, Analyses);
  }
  remarkOnRewrite(At, "split-remainder",
                  "remainder of a loop runs several trips at a time");
  for (unsigned Copies = Plan.Copies; Copies > 1; Copies /= 2)
    prependTrips(L, Copies, /*Repeat=*/false, Analyses);
}
