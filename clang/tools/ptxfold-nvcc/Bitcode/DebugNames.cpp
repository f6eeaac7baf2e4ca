//===- DebugNames.cpp - The source's names, for a debugger ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bitcode/DebugNames.h"
#include "Toolkit/Names.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace ptxfold;

template <typename NodeT> static void rename(NodeT &Node, StringRef Name) {
  for (unsigned Index : seq(Node.getNumOperands()))
    if (Node.getRawName() && Node.getOperand(Index) == Node.getRawName())
      return Node.replaceOperandWith(Index,
                                     MDString::get(Node.getContext(), Name));
}

void nvcc::restoreSourceNames(Module &M) {
  DebugInfoFinder Finder;
  Finder.processModule(M);
  for (DISubprogram *Function : Finder.subprograms()) {
    MDString *Mangled = Function->getRawName();
    rename(*Function, sourceName(Function->getName()));
    Function->replaceRawLinkageName(Mangled);
  }
  for (DIGlobalVariableExpression *Global : Finder.global_variables())
    rename(*Global->getVariable(),
           sourceName(Global->getVariable()->getName()));
  // Two types of one name and shape would merge, and leave the list dangling.
  for (DIType *Type : Finder.types())
    if (Type->isDistinct())
      rename(*Type, sourceName(Type->getName()));

  Regex Prefix("^__cuda_local_var_[0-9]+_[0-9]+_(non_)?const_");
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
        rename(*Record.getVariable(),
               Prefix.sub("", Record.getVariable()->getName()));
}
