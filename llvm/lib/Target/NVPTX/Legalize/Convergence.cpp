//===- Convergence.cpp - Mark warp-wide intrinsics convergent -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// All threads of a warp must execute the same `mma` or `wmma` instruction, but
// LLVM does not declare those intrinsics convergent. This pass adds the
// attribute to the calls that the intrinsic table marks, so that no later pass,
// such as unrolling, splits a warp between two copies of the instruction.
//
//===----------------------------------------------------------------------===//

#include "Intrinsics/IntrinsicTable.h"
#include "Legalize/Legalize.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

bool ptxfold::markConvergentIntrinsics(Function &F) {
  bool Changed = false;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    const IntrinsicRow *Row =
        Call ? lookupIntrinsic(Call->getIntrinsicID()) : nullptr;
    if (Row && Row->Convergent && !Call->isConvergent()) {
      Call->setConvergent();
      Changed = true;
    }
  }
  return Changed;
}
