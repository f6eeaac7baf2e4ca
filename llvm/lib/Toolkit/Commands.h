//===- Commands.h - Running a program, with LLVM's errors -------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLKIT_COMMANDS_H
#define PTXFOLD_TOOLKIT_COMMANDS_H

#include "Toolkit/Process.h"
#include "llvm/Support/Error.h"

namespace ptxfold {

/// Waits for \p Child, and returns its status as a shell would.
llvm::Expected<int> finish(Process Child);

/// The line of a compiler's output that says why it failed, or an empty string.
llvm::StringRef findErrorLine(llvm::StringRef Output);

/// Runs a program and returns what it printed, which is kept in \p Log. If the
/// program fails, the error has its name and the line that says why.
llvm::Expected<std::string> capture(const Arguments &Words,
                                    const llvm::Twine &Log);

/// The word after the last \p Flag, or an empty string.
std::string valueOf(const Arguments &Words, llvm::StringRef Flag);

} // namespace ptxfold

#endif // PTXFOLD_TOOLKIT_COMMANDS_H
