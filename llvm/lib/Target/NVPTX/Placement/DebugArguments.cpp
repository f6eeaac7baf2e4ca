//===- DebugArguments.cpp - Locations for byval arguments -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Debug info cannot describe an argument that is read in place with ld.param.
// In a function that is compiled for debugging, each byval argument therefore
// gets a stack slot, as clang gives one to every scalar argument:
//
//   #dbg_declare(ptr %arg, ...)   =>   %slot = alloca
//                                      memcpy(%slot, %arg)
//                                      #dbg_declare(ptr %slot, ...)
//
// This must run before byval arguments are lowered.
//
//===----------------------------------------------------------------------===//

#include "Placement/Placement.h"
#include "Support/Annotations.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace llvm::ptxfold;

bool ptxfold::isShownByDebugger(Value &Object, const Function &F) {
  const DISubprogram *Description = F.getSubprogram();
  return Description && (F.hasOptNone() || !Description->isOptimized()) &&
         !findDVRDeclares(&Object).empty();
}

bool ptxfold::copyArgumentsForDebugger(Function &F) {
  bool Changed = false;
  for (Argument &Arg : F.args()) {
    if (!Arg.hasByValAttr() || !isShownByDebugger(Arg, F))
      continue;
    IRBuilder<> Builder(F.getContext());
    Builder.SetInsertPoint(&F.getEntryBlock(), F.getEntryBlock().begin());
    Builder.SetCurrentDebugLocation(DebugLoc());
    AllocaInst *Slot = Builder.CreateAlloca(Arg.getParamByValType());
    Align Alignment = Arg.getParamAlign().valueOrOne();
    Slot->setAlignment(std::max(Slot->getAlign(), Alignment));
    for (DbgVariableRecord *Declare : findDVRDeclares(&Arg))
      Declare->replaceVariableLocationOp(&Arg, Slot);
    // The program must see a grid constant's own address. It cannot write
    // there, so the debugger's copy stays up to date.
    if (!isGridConstant(Arg))
      Arg.replaceAllUsesWith(Builder.CreateAddrSpaceCast(Slot, Arg.getType()));
    Builder.CreateMemCpy(Slot, Slot->getAlign(), &Arg, Alignment,
                         Arg.getPassPointeeByValueCopySize(F.getDataLayout()));
    Changed = true;
  }
  return Changed;
}
