//===- IRInput.cpp - Preparing IR for llc ---------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads a .ll or .bc file with LLVM's own parser.
//
//===----------------------------------------------------------------------===//

#include "IRInput.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include <mutex>

using namespace llvm;

namespace ptxfold::compare {

static Expected<std::unique_ptr<Module>> parse(StringRef Path,
                                               LLVMContext &Context) {
  // The upgrade of debug information aborts the process on invalid IR.
  static std::once_flag Disabled;
  std::call_once(Disabled, [] {
    cl::getRegisteredOptions()
        .lookup("disable-auto-upgrade-debug-info")
        ->addOccurrence(0, "", "true");
  });
  SMDiagnostic Problem;
  if (std::unique_ptr<Module> M = parseIRFile(Path, Problem, Context))
    return M;
  if (Problem.getLineNo() > 0)
    return createStringError("line " + Twine(Problem.getLineNo()) + ": " +
                             Problem.getMessage());
  return createStringError(Problem.getMessage());
}

/// llc takes the PTX version from its command line alone, but front ends
/// record the one that their intrinsics need in the functions.
static StringRef findPTXFeature(const Module &M) {
  StringRef Newest;
  for (const Function &F : M)
    for (StringRef Feature :
         split(F.getFnAttribute("target-features").getValueAsString(), ','))
      if (Feature.starts_with("+ptx") && Feature.compare_numeric(Newest) > 0)
        Newest = Feature;
  return Newest;
}

Expected<IRInput> readIRInput(StringRef Path) {
  LLVMContext Context;
  std::unique_ptr<Module> M;
  if (Error Failure = parse(Path, Context).moveInto(M))
    return Failure;

  IRInput Input;
  if (M->getTargetTriple().empty())
    Input.Flags.push_back("-mtriple=nvptx64-nvidia-cuda");
  else if (!M->getTargetTriple().isNVPTX())
    return createStringError("this is IR for " + M->getTargetTriple().str() +
                             ", not for NVPTX");
  if (StringRef Feature = findPTXFeature(*M); !Feature.empty())
    Input.Flags.push_back("-mattr=" + Feature.str());

  if (!StripDebugInfo(*M))
    return Input;
  std::string Problems;
  if (raw_string_ostream OS(Problems); verifyModule(*M, &OS))
    return createStringError("invalid IR: " +
                             StringRef(Problems).split('\n').first);
  raw_string_ostream OS(Input.StrippedBitcode.emplace());
  WriteBitcodeToFile(*M, OS, /*ShouldPreserveUseListOrder=*/true);
  return Input;
}

} // namespace ptxfold::compare
