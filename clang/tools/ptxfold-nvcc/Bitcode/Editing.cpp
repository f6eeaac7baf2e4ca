//===- Editing.cpp - What both edits of the bitcode use -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bitcode/Editing.h"
#include "ToolSupport/Files.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"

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

SmallVector<Function *> nvcc::findRecursiveFunctions(Module &M) {
  SmallVector<Function *> Found;
  CallGraph Calls(M);
  for (auto Group = scc_begin(&Calls); !Group.isAtEnd(); ++Group)
    for (CallGraphNode *Node : *Group)
      if (Node->getFunction() && Group.hasCycle())
        Found.push_back(Node->getFunction());
  return Found;
}
