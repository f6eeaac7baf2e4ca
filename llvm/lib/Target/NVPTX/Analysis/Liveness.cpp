//===- Liveness.cpp - Which instructions are needed -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Liveness.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

bool ptxfold::isLiveRoot(const Instruction &I) {
  return I.isTerminator() || I.mayHaveSideEffects();
}

DenseSet<const Value *>
ptxfold::findLiveInstructions(SmallVector<const Value *> Roots,
                              function_ref<bool(const Use &)> Follows) {
  DenseSet<const Value *> Live;
  while (!Roots.empty()) {
    auto *I = dyn_cast<Instruction>(Roots.pop_back_val());
    if (!I || !Live.insert(I).second)
      continue;
    for (const Use &Operand : I->operands())
      if (Follows(Operand))
        Roots.push_back(Operand);
  }
  return Live;
}

void ptxfold::deleteDeadCode(Function &F) {
  SmallVector<const Value *> Roots;
  for (Instruction &I : instructions(F))
    if (isLiveRoot(I) || I.isEHPad())
      Roots.push_back(&I);
  DenseSet<const Value *> Live =
      findLiveInstructions(std::move(Roots), [](const Use &) { return true; });

  SmallVector<Instruction *> Dead;
  for (Instruction &I : instructions(F))
    if (!Live.contains(&I))
      Dead.push_back(&I);
  for (Instruction *I : reverse(Dead)) {
    salvageDebugInfo(*I);
    I->dropAllReferences();
  }
  for (Instruction *I : Dead)
    I->eraseFromParent();
}
