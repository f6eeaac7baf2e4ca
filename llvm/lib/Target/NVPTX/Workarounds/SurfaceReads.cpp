//===- SurfaceReads.cpp - Keeps surface reads in order --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: clang's CUDA header reads a surface with assembly that is not
// volatile, so LLVM reuses the result after a write to the surface.
//
// Seen in: clang 22.1.
//
// Test: test/Clang/volatile-intrinsics.cu.
//
// The workaround makes such assembly volatile, before any optimization. The
// header cannot be wrapped instead, since its texture reads must stay pure.
//
//===----------------------------------------------------------------------===//

#include "Workarounds/Workarounds.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

bool ptxfold::keepSurfaceReads(Function &F) {
  bool Changed = false;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    auto *Asm = Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
    if (!Asm || !Asm->getAsmString().starts_with("suld."))
      continue;
    Call->setCalledOperand(
        InlineAsm::get(Asm->getFunctionType(), Asm->getAsmString(),
                       Asm->getConstraintString(), /*hasSideEffects=*/true));
    Call->removeFnAttr(Attribute::Memory);
    Changed = true;
  }
  return Changed;
}
