//===- Outputs.h - A tool's outputs and errors ------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Writes whole files or none, and removes temporary ones however the run ends.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLSUPPORT_OUTPUTS_H
#define PTXFOLD_TOOLSUPPORT_OUTPUTS_H

#include "llvm/Support/Error.h"
#include <string>

namespace ptxfold {

/// A tool that uses this file defines its name, for errors and scratch files.
extern const char ToolName[];

/// Puts a regular file in place of whatever Path names, in one step, and
/// creates its folder if necessary.
llvm::Error replaceFile(llvm::StringRef Path, llvm::StringRef Contents);

/// Writes an output that the user named, and creates its folder if necessary.
/// A regular file is replaced completely or not at all, and keeps its
/// permissions. Links are followed, and a FIFO or device is written to.
llvm::Error writeOutput(const llvm::Twine &Path, llvm::StringRef Contents);

/// Whether writeOutput can be expected to succeed without creating a folder.
bool canWriteOutput(llvm::StringRef Path);

/// Flushes standard output, and exits if it could not be written.
void flushStandardOutput();

/// A temporary file, removed on destruction or on a signal.
class ScratchFile {
public:
  explicit ScratchFile(llvm::StringRef Extension,
                       llvm::StringRef Contents = "");
  ScratchFile(const ScratchFile &) = delete;
  ~ScratchFile();

  const std::string &path() const { return Path; }

private:
  std::string Path;
};

/// Prints an error and exits, removing the scratch files.
[[noreturn]] void fail(const llvm::Twine &Message);

} // namespace ptxfold

#endif // PTXFOLD_TOOLSUPPORT_OUTPUTS_H
