//===- Copying.cpp - What the passes that copy a loop share ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loops/Copying.h"
#include "Analysis/AssemblyText.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

static bool mayCopyBlock(const BasicBlock *BB) {
  return !BB->hasAddressTaken() &&
         isa<BranchInst, SwitchInst>(BB->getTerminator()) &&
         none_of(*BB, [](const Instruction &I) {
           auto *Call = dyn_cast<CallBase>(&I);
           // Inline assembly may define a label, or be convergent without
           // saying so.
           return I.getType()->isTokenTy() ||
                  (Call && (Call->isConvergent() || Call->cannotDuplicate() ||
                            (Call->isInlineAsm() &&
                             !ptxfold::isArithmeticAssembly(*Call))));
         });
}

bool ptxfold::mayCopy(const Loop &L) {
  BasicBlock *Before = L.getLoopPredecessor(), *Latch = L.getLoopLatch();
  return L.isInnermost() && Before &&
         isa<BranchInst>(Before->getTerminator()) &&
         L.getHeader()->hasNPredecessors(2) && Latch == L.getExitingBlock() &&
         isa<BranchInst>(Latch->getTerminator()) &&
         !hasDisableAllTransformsHint(&L) && all_of(L.blocks(), mayCopyBlock);
}

BasicBlock *ptxfold::prepareToCopy(Loop &L, const LoopAnalyses &Analyses) {
  const auto &[DT, LI, SE, Assumptions, TTI] = Analyses;
  SE.forgetTopmostLoop(&L);
  SE.forgetBlockAndLoopDispositions();
  BasicBlock *Before = L.getLoopPreheader();
  if (!Before)
    Before = InsertPreheaderForLoop(&L, &DT, &LI, /*MSSAU=*/nullptr,
                                    /*PreserveLCSSA=*/false);
  formDedicatedExitBlocks(&L, &DT, &LI, /*MSSAU=*/nullptr,
                          /*PreserveLCSSA=*/false);
  formLCSSA(L, DT, &LI, &SE);
  for (PHINode &Result : L.getExitBlock()->phis())
    SE.forgetValue(&Result);
  SplitBlock(Before, Before->getTerminator(), &DT, &LI);
  return Before;
}

Value *ptxfold::copyOf(Value *V, const ValueToValueMapTy &Map) {
  Value *Copy = Map.lookup(V);
  return Copy ? Copy : V;
}

void ptxfold::mergeBlocks(ArrayRef<BasicBlock *> Blocks, LoopInfo &LI) {
  for (BasicBlock *BB : to_vector(drop_begin(Blocks)))
    MergeBlockIntoPredecessor(BB, /*DTU=*/nullptr, &LI);
}
