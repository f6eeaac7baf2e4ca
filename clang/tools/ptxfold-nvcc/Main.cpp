//===- Main.cpp - nvcc, with PTXFold's device code ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Report.h"
#include "Driver/Steps.h"
#include "Launcher/Launcher.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include <cstdlib>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

static constexpr char Help[] = R"(
ptxfold-nvcc runs nvcc, and replaces its device code with PTXFold's. Where that
is not possible, it keeps nvcc's code and prints a warning. It adds these options:

  --ptxfold-strict           Make that warning an error
  --ptxfold-verbose          Print how many kernels are PTXFold's, and which
                             have twins
  --ptxfold-no-twins         Give no kernel a twin that merges its blocks
  --ptxfold-choices=FILE     Build each kernel as 'ptxfold-time --save-choices'
                             found it fastest
  --ptxfold-keep             Keep the intermediate files, and print where they are
  --ptxfold-measure          Also keep nvcc's device code, for ptxfold-time
                             and ptxfold-check
  --ptxfold-summary PATH...  Compile nothing, and print how many kernels are
                             PTXFold's in these binaries or build directories

ENVIRONMENT:
  PTXFOLD_NVCC         NVIDIA's nvcc (default: in CUDA_PATH, CUDA_HOME or PATH)
  PTXFOLD_NVCC_STRICT  If 1, the same as --ptxfold-strict
  PTXFOLD_LLVM_BIN     The folder of the stock clang and llc
)";

static Expected<int> summarize(const Arguments &Paths) {
  if (Paths.empty())
    return createStringError("--ptxfold-summary needs a binary or a directory");
  Expected<std::vector<Record>> Records = collectRecords(Paths);
  if (!Records)
    return Records.takeError();
  if (Records->empty())
    return createStringError("found nothing that ptxfold-nvcc compiled");
  printSummary(*Records, outs());
  return 0;
}

static Expected<int> run(const Arguments &Given) {
  StringRef Role = sys::path::filename(Given[0]);
  if (const char *Work = std::getenv(WorkVariable)) {
    if (Role == "cudafe++")
      return runCudafe(Given, Work);
    if (Role == "cicc")
      return runCicc(Given, Work);
    if (Role == "ptxas")
      return runPtxas(Given, Work);
  }

  Options Chosen;
  Chosen.Strict = StringRef(std::getenv("PTXFOLD_NVCC_STRICT")) == "1";
  Arguments Words;
  bool Summarize = false;
  for (StringRef Word : Given)
    if (Word == "--ptxfold-strict")
      Chosen.Strict = true;
    else if (Word == "--ptxfold-verbose")
      Chosen.Verbose = true;
    else if (Word == "--ptxfold-keep")
      Chosen.Keep = true;
    else if (Word == "--ptxfold-measure")
      Chosen.Measure = true;
    else if (Word == "--ptxfold-no-twins")
      Chosen.Twins = false;
    else if (Word == "--ptxfold-choices" || Word == "--ptxfold-choices=")
      return createStringError("name the file as in --ptxfold-choices=FILE");
    else if (Word.consume_front("--ptxfold-choices="))
      Chosen.Choices = Word;
    else if (Word == "--ptxfold-summary")
      Summarize = true;
    else if (Word.starts_with("--ptxfold-"))
      return createStringError("unknown option '" + Word +
                               "'; --help lists them");
    else
      Words.push_back(Word.str());
  if (Summarize)
    return summarize(Arguments(Words.begin() + 1, Words.end()));

  Expected<int> Status = runDriver(Words, Chosen);
  StringRef Only = Words.size() == 2 ? StringRef(Words[1]) : "";
  if (Status && (Only == "--help" || Only == "-h"))
    outs() << Help;
  // Build scripts parse nvcc's version by line number, so its stream is left
  // as it is.
  if (Status && (Only == "--version" || Only == "-V"))
    errs() << version() << '\n';
  return Status;
}

int main(int Count, char **Values) {
  Expected<int> Status = run(Arguments(Values, Values + Count));
  if (Status)
    return *Status;
  WithColor::error(errs(), "ptxfold-nvcc")
      << toString(Status.takeError()) << '\n';
  return 1;
}
