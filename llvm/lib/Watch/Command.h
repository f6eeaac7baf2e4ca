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

#include "Watch/Report.h"
#include "llvm/Support/CommandLine.h"

namespace ptxfold {

/// The options that --help shows.
llvm::cl::OptionCategory &toolOptions();

/// Returns the program's name and its arguments.
std::vector<std::string> parseCommandLine(int Argc, char **Argv,
                                          llvm::StringRef Overview);

/// Checks that the program exists, and that the reports can be written, as
/// must the file that the tool's own option \p Output names.
void checkProgram(llvm::ArrayRef<std::string> Command,
                  const llvm::cl::opt<std::string> *Output = nullptr);

/// Returns the path of a library that was installed with the tool.
std::string findLibrary(llvm::StringRef Name);

/// Calls \p Work with the absolute path of a temporary folder, and returns its
/// result. The folder may hold gigabytes, so the tool outlives its children and
/// removes it. It passes SIGTERM and SIGHUP on to them, and ignores SIGINT and
/// SIGQUIT, which a terminal sends to them too.
int inTemporaryFolder(
    llvm::function_ref<llvm::Expected<int>(const std::string &)> Work);

/// Returns false if standard error could not be written.
bool writeReports(const Report &R, llvm::ArrayRef<std::string> Command,
                  int ExitStatus);

} // namespace ptxfold

#endif // PTXFOLD_WATCH_COMMAND_H
