//===- ReplaceIntrinsics.h - The loop that expansions share ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LEGALIZE_REPLACEINTRINSICS_H
#define PTXFOLD_LEGALIZE_REPLACEINTRINSICS_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace llvm::ptxfold {

/// Replaces each call to an intrinsic with what \p Expand builds before it,
/// unless that is null. Returns whether \p F changed.
inline bool replaceIntrinsics(
    Function &F, function_ref<Value *(IRBuilder<> &, IntrinsicInst &)> Expand) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (!Call)
      continue;
    IRBuilder<> Builder(Call);
    if (isa<FPMathOperator>(Call))
      Builder.setFastMathFlags(Call->getFastMathFlags());
    if (Value *Replacement = Expand(Builder, *Call)) {
      if (!Call->use_empty())
        Call->replaceAllUsesWith(Replacement);
      Call->eraseFromParent();
      Changed = true;
    }
  }
  return Changed;
}

} // namespace llvm::ptxfold

#endif // PTXFOLD_LEGALIZE_REPLACEINTRINSICS_H
