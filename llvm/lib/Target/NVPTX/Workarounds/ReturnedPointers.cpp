//===- ReturnedPointers.cpp - An intrinsic returns its argument -----------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: `mapa` and `move.ptr` are declared not to capture their pointer,
// although they may return it. LLVM then takes the result not to alias the
// variable, and reuses loads or deletes stores of either.
//
// Seen in: LLVM 22.1.
//
// Test: test/Workarounds/mapped-shared.cu.
//
// The promise is dropped. Reading a module restores the attributes of its
// intrinsics, so every pipeline begins with this pass.
//
//===----------------------------------------------------------------------===//

#include "Workarounds/Workarounds.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

bool ptxfold::captureReturnedPointers(Module &M) {
  bool Changed = false;
  for (Function &F : M) {
    if (!F.isTargetIntrinsic() || !F.getReturnType()->isPointerTy() ||
        !F.hasParamAttribute(0, Attribute::Captures))
      continue;
    F.removeParamAttr(0, Attribute::Captures);
    for (User *U : F.users())
      if (auto *Call = dyn_cast<CallBase>(U))
        Call->removeParamAttr(0, Attribute::Captures);
    Changed = true;
  }
  return Changed;
}
