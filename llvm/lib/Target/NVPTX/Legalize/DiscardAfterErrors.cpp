//===- DiscardAfterErrors.cpp - Stop compiling after an error -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A diagnostic does not stop the pass manager, and later passes could crash on
// the code that caused it. So every function becomes a declaration.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/Module.h"

using namespace llvm;

bool ptxfold::discardAfterErrors(Module &M) {
  if (!M.getContext().getDiagHandlerPtr()->HasErrors)
    return false;
  for (Function &F : M) {
    F.deleteBody();
    F.setComdat(nullptr);
  }
  // An alias or an ifunc is valid only while its function has a body.
  SmallVector<GlobalValue *> Indirect(make_pointer_range(M.aliases()));
  append_range(Indirect, make_pointer_range(M.ifuncs()));
  for (GlobalValue *GV : Indirect) {
    auto *Declaration = new GlobalVariable(
        M, Type::getInt8Ty(M.getContext()), /*isConstant=*/false,
        GlobalValue::ExternalLinkage, nullptr, "", nullptr,
        GV->getThreadLocalMode(), GV->getAddressSpace());
    Declaration->takeName(GV);
    GV->replaceAllUsesWith(Declaration);
    GV->eraseFromParent();
  }
  return true;
}
