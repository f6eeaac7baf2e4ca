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

#include "Analysis/RangeFacts.h"
#include "Analysis/Uniformity.h"
#include "Loops/Branches.h"
#include "Loops/Copying.h"
#include "Support/MachineModel.h"
#include "Support/RewriteRemark.h"
#include "Support/Signature.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// Extends looksUniform to conditions, and to options that are read from
/// memory, such as the fields of a parameter.
static bool seemsUniformOption(const Value *V, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 6;
  if (!isa<CmpInst, SelectInst, FreezeInst, BinaryOperator, CastInst, LoadInst,
           GetElementPtrInst>(V))
    return looksUniform(V);
  return Depth != MaxDepth &&
         all_of(cast<User>(V)->operand_values(), [&](const Value *Operand) {
           return seemsUniformOption(Operand, Depth + 1);
         });
}

/// The first branch in \p L that could be made before it.
static BranchInst *findOption(const Loop &L) {
  for (BasicBlock *BB : L.blocks())
    if (auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
        Branch && Branch->isConditional() && BB != L.getLoopLatch() &&
        !isa<Constant>(Branch->getCondition()) &&
        L.isLoopInvariant(Branch->getCondition()) &&
        seemsUniformOption(Branch->getCondition()))
      return Branch;
  return nullptr;
}

static unsigned sizeOf(const Loop &L) {
  unsigned Size = 0;
  for (const BasicBlock *BB : L.blocks())
    Size += BB->size();
  return Size;
}

static bool hasInnerCycle(Loop &L, const LoopInfo &LI) {
  LoopBlocksRPO Order(&L);
  Order.perform(&LI);
  return containsIrreducibleCFG<const BasicBlock *>(Order, LI);
}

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
  mergeBlocks(L.getBlocks(), LI);
}

/// Returns the new loop, in which the condition of \p Option is false.
static Loop *unswitch(Loop &L, BranchInst &Option,
                      const LoopAnalyses &Analyses) {
  const auto &[DT, LI, SE, Assumptions, TTI] = Analyses;
  remarkOnRewrite(Option, "unswitched-loop",
                  "loop has a version for each value of a uniform condition");
  BasicBlock *Test = prepareToCopy(L, Analyses);
  Value *Condition = Option.getCondition();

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

/// All versions of \p L together may take \p Budget instructions.
static bool unswitchWithin(unsigned Budget, Loop &L,
                           const LoopAnalyses &Analyses) {
  BranchInst *Option = findOption(L);
  // A pragma against unrolling asks for little code, and marks a remainder.
  if (!Option || 2 * sizeOf(L) > Budget || !mayCopy(L) ||
      hasUnrollTransformation(&L) & TM_Disable || hasInnerCycle(L, Analyses.LI))
    return false;
  Loop *Copy = unswitch(L, *Option, Analyses);
  unswitchWithin(Budget / 2, L, Analyses);
  unswitchWithin(Budget / 2, *Copy, Analyses);
  return true;
}

bool ptxfold::unswitchLoops(Function &F, const LoopAnalyses &Analyses,
                            const MachineModel &Model) {
  // The arguments of a device function may differ between threads.
  if (F.hasOptSize() || !isKernel(F) || !mayCountTrips(Analyses.LI))
    return false;
  bool Changed = false;
  for (Loop *L : Analyses.LI.getLoopsInPreorder())
    Changed |= L->isInnermost() &&
               unswitchWithin(Model.MaxUnswitchedSize, *L, Analyses);
  return Changed;
}
