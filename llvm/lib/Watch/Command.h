//===- Command.h - Options and reports of both tools ------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   TOOL [OPTIONS] PROGRAM [ARGUMENTS...]
//
// The options that choose a report are defined here. Each function exits with
// an error if it fails.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_WATCH_COMMAND_H
#define PTXFOLD_WATCH_COMMAND_H

#include "Report.h"
#include "llvm/Support/CommandLine.h"

namespace ptxfold {

/// The options that --help shows.
llvm::cl::OptionCategory &toolOptions();

/// Returns the program's name and its arguments.
std::vector<std::string> parseCommandLine(int Argc, char **Argv,
                                          llvm::StringRef Overview);

/// Returns the program's path, once the reports are known to be writable.
std::string findProgram(llvm::ArrayRef<std::string> Command);

/// Returns the path of a library that was installed with the tool.
std::string findLibrary(llvm::StringRef Name);

/// Makes a temporary folder, and returns its absolute path.
std::string makeFolder();

/// Returns false if standard error could not be written.
bool writeReports(const Report &R, llvm::ArrayRef<std::string> Command,
                  int ExitStatus);

} // namespace ptxfold

#endif // PTXFOLD_WATCH_COMMAND_H
