//===- Process.h - Runs the program, and then the replays -------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The tool must outlive both, because its folder may hold gigabytes. It
// passes SIGTERM and SIGHUP on to its child. It ignores SIGINT and SIGQUIT,
// which a terminal sends to the child too.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_WATCH_PROCESS_H
#define PTXFOLD_WATCH_PROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace ptxfold {

/// Runs \p Work in a child, which starts with the signal handling that this
/// process was given. Returns its status as a shell would.
llvm::Expected<int> runChild(llvm::function_ref<int()> Work);

/// Runs the program \p Path, with this process's streams and environment.
llvm::Expected<int> runProgram(const std::string &Path,
                               llvm::ArrayRef<std::string> Command);

/// The signal that has asked this process to end, or 0.
int endingSignal();

} // namespace ptxfold

#endif // PTXFOLD_WATCH_PROCESS_H
