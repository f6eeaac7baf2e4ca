//===- Liveness.cpp - Which instructions are needed -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Liveness.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

void ptxfold::deleteDeadCode(Function &F) {
  DenseSet<Instruction *> Live;
  SmallVector<Instruction *> Work;
  for (Instruction &I : instructions(F))
    if (I.isTerminator() || I.mayHaveSideEffects() || I.isEHPad())
      Work.push_back(&I);
  while (!Work.empty())
    if (Instruction *I = Work.pop_back_val(); Live.insert(I).second)
      for (Value *Operand : I->operand_values())
        if (auto *Definition = dyn_cast<Instruction>(Operand))
          Work.push_back(Definition);

  for (Instruction &I : instructions(F))
    if (!Live.contains(&I))
      Work.push_back(&I);
  for (Instruction *I : reverse(Work)) {
    salvageDebugInfo(*I);
    I->dropAllReferences();
  }
  for (Instruction *I : Work)
    I->eraseFromParent();
}
