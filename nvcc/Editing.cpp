//===- Editing.cpp - What both edits of the bitcode use -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Editing.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace ptxfold;

Error nvcc::rewrite(const std::string &Input, const std::string &Output,
                    function_ref<Error(Module &)> Edit) {
  Expected<std::string> Bytes = readFile(Input);
  if (!Bytes)
    return Bytes.takeError();
  LLVMContext Context;
  auto M = parseBitcodeFile(MemoryBufferRef(*Bytes, Input), Context);
  if (!M)
    return M.takeError();
  if (Error Failure = Edit(**M))
    return Failure;
  std::string Result;
  raw_string_ostream Stream(Result);
  WriteBitcodeToFile(**M, Stream, /*ShouldPreserveUseListOrder=*/true);
  return writeFile(Output, Result);
}

GlobalVariable &nvcc::moveToGlobalMemory(GlobalVariable &GV) {
  auto *Moved = new GlobalVariable(
      *GV.getParent(), GV.getValueType(), GV.isConstant(), GV.getLinkage(),
      GV.hasInitializer() ? GV.getInitializer() : nullptr, "", &GV,
      GlobalValue::NotThreadLocal, NVPTXAS::ADDRESS_SPACE_GLOBAL);
  Moved->copyAttributesFrom(&GV);
  Moved->setExternallyInitialized(false);
  Moved->copyMetadata(&GV, 0);
  Moved->takeName(&GV);
  GV.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(Moved, GV.getType()));
  GV.eraseFromParent();
  return *Moved;
}

SmallVector<Function *> nvcc::findRecursiveFunctions(Module &M) {
  SmallVector<Function *> Found;
  CallGraph Calls(M);
  for (auto Group = scc_begin(&Calls); !Group.isAtEnd(); ++Group)
    for (CallGraphNode *Node : *Group)
      if (Node->getFunction() && Group.hasCycle())
        Found.push_back(Node->getFunction());
  return Found;
}
