//===- Process.h - Running other programs -----------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Runs a command without a shell, under a time limit. Neither the command nor
// the processes that it starts outlive ptxfold-compare.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_COMPARE_PROCESS_H
#define PTXFOLD_TOOLS_COMPARE_PROCESS_H

#include "llvm/Support/Error.h"
#include <chrono>
#include <string>
#include <vector>

namespace ptxfold::compare {

/// A program's path, then its arguments.
using Command = std::vector<std::string>;

/// Sets the time limit of all later commands. Zero means that there is none.
void setTimeLimit(std::chrono::seconds Limit);

/// Runs a command and returns what it printed on both streams. If it fails,
/// the error holds the line that says why.
llvm::Expected<std::string> run(const Command &Words);

} // namespace ptxfold::compare

#endif // PTXFOLD_TOOLS_COMPARE_PROCESS_H
