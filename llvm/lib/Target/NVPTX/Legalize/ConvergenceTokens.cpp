//===- ConvergenceTokens.cpp - Drops convergence control tokens -----------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// PTX cannot say which threads run an instruction together, except by the mask
// of a `.sync` instruction. A call with a token becomes an ordinary convergent
// call, which no later pass duplicates, merges or sinks:
//
//   %t = call token @llvm.experimental.convergence.entry()
//   call void @g() [ "convergencectrl"(token %t) ]       =>   call void @g()
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

bool ptxfold::dropConvergenceTokens(Function &F) {
  SmallVector<Instruction *> Tokens;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<ConvergenceControlInst>(I))
      Tokens.push_back(&I);
    else if (auto *Call = dyn_cast<CallBase>(&I))
      dropOperandBundle(Call, LLVMContext::OB_convergencectrl);
  for (Instruction *Token : Tokens) {
    Token->replaceAllUsesWith(ConstantTokenNone::get(F.getContext()));
    Token->eraseFromParent();
  }
  return !Tokens.empty();
}
