//===- Unswitch.cpp - Move uniform branches out of loops ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM copies no loop for a condition on a target whose threads can diverge. A
// kernel's options are the same in all threads, though:
//
//   for (...)                        if (vertical)
//     if (vertical) A;         =>      for (...) A;
//     else B;                        else
//                                      for (...) B;
//
// The loop must be innermost, and leave only by its latch. It must have no
// convergent operation, so the result is right even if the threads of a warp do
// disagree. The condition is frozen, since the loop may never have reached it.
//
//===----------------------------------------------------------------------===//

#include "Loops/Copier.h"
#include "Loops/Plan.h"
#include "Support/RewriteRemark.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// Simplifies \p L for a known value of \p Condition. Its body has no cycle and
/// no exit, so one pass in order finds every dead block, and the latch stays.
static void specialize(Loop &L, Value &Condition, bool Holds, LoopInfo &LI) {
  Condition.replaceUsesWithIf(
      ConstantInt::getBool(Condition.getContext(), Holds),
      [&](Use &U) { return L.contains(cast<Instruction>(U.getUser())); });
  LoopBlocksRPO Order(&L);
  Order.perform(&LI);
  for (BasicBlock *BB : Order) {
    if (pred_empty(BB)) {
      LI.removeBlock(BB);
      DeleteDeadBlock(BB, /*DTU=*/nullptr, /*KeepOneInputPHIs=*/true);
      continue;
    }
    for (Instruction &I : make_early_inc_range(*BB))
      if (Value *Simpler = isa<SelectInst>(I)
                               ? simplifyInstruction(&I, I.getDataLayout())
                               : nullptr) {
        I.replaceAllUsesWith(Simpler);
        I.eraseFromParent();
      }
    if (BB != L.getLoopLatch())
      ConstantFoldTerminator(BB);
  }
  for (BasicBlock *BB : to_vector(drop_begin(L.getBlocks())))
    MergeBlockIntoPredecessor(BB, /*DTU=*/nullptr, &LI);
}

Loop *ptxfold::unswitch(Loop &L, const LoopPlan &Plan,
                        const LoopAnalyses &Analyses) {
  const auto &[DT, LI, SE, Assumptions, TTI] = Analyses;
  remarkOnRewrite(*Plan.Option, "unswitched-loop",
                  "loop has a version for each value of a uniform condition");
  BasicBlock *Test = prepareToCopy(L, Analyses);
  Value *Condition = Plan.Option->getCondition();

  ValueToValueMapTy Map;
  SmallVector<BasicBlock *> Blocks;
  Loop *Copy = cloneLoopWithPreheader(L.getLoopPreheader(), Test, &L, Map,
                                      ".else", &LI, &DT, Blocks);
  remapInstructionsInBlocks(Blocks, Map);
  for (PHINode &Phi : L.getExitBlock()->phis())
    Phi.addIncoming(copyOf(Phi.getIncomingValue(0), Map), Copy->getLoopLatch());

  Instruction *Old = Test->getTerminator();
  IRBuilder<> Builder(Old);
  Builder.CreateCondBr(isGuaranteedNotToBeUndefOrPoison(Condition)
                           ? Condition
                           : Builder.CreateFreeze(Condition),
                       L.getLoopPreheader(), Blocks.front());
  Old->eraseFromParent();
  specialize(L, *Condition, true, LI);
  specialize(*Copy, *Condition, false, LI);
  DT.recalculate(*Test->getParent());
  return Copy;
}
