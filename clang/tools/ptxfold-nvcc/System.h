//===- System.h - Files and processes ---------------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_SYSTEM_H
#define PTXFOLD_NVCC_SYSTEM_H

#include "Launcher.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <sys/types.h>

namespace ptxfold::nvcc {

llvm::Expected<std::string> readFile(const llvm::Twine &Path);
llvm::Error writeFile(const llvm::Twine &Path, llvm::StringRef Contents,
                      bool Append = false);

/// Creates a new directory whose name begins with \p Prefix.
llvm::Expected<std::string> makeFolder(const llvm::Twine &Prefix);

/// A short name that only \p Text has.
std::string digest(llvm::StringRef Text);

/// Starts the program \p Words[0], which is looked up on PATH. If \p Log is
/// given, the program reads nothing, and both of its output streams go there.
llvm::Expected<pid_t> start(const Arguments &Words, llvm::StringRef Log = "");

/// Waits for a process, and returns its status as a shell would.
int finish(pid_t Process);

/// Runs a program until \p IsEnough, which is asked ten times a second, or to
/// its end. Its output goes to \p Log.
llvm::Error runUntil(const Arguments &Words, llvm::StringRef Log,
                     llvm::function_ref<bool()> IsEnough);

/// Runs a program and returns what it printed, which is kept in \p Log. If the
/// program fails, the error is the line that says why.
llvm::Expected<std::string> capture(const Arguments &Words,
                                    const llvm::Twine &Log);

/// Replaces this process with the program \p Words[0]. Returns only on failure.
llvm::Error become(const Arguments &Words);

/// The word after the last \p Flag, or an empty string.
std::string valueOf(const Arguments &Words, llvm::StringRef Flag);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_SYSTEM_H
