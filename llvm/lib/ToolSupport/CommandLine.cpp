//===- CommandLine.cpp - A tool's options and version ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ToolSupport/CommandLine.h"

using namespace llvm;

void ptxfold::parseOptions(StringRef Tool, cl::OptionCategory &Category,
                           int Argc, char **Argv, StringRef Overview) {
  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter([Tool](raw_ostream &OS) {
    OS << Tool << ": PTXFold " PTXFOLD_VERSION "\n";
  });
  cl::ParseCommandLineOptions(Argc, Argv, Overview);
}
