//===- Process.h - Running other programs -----------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Commands and their scratch files. No shell is involved.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_COMPARE_PROCESS_H
#define PTXFOLD_UTILS_COMPARE_PROCESS_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace ptxfold::compare {

/// A program's path, then its arguments.
using Command = std::vector<std::string>;

/// Runs a command and returns what it printed on both streams. If it fails,
/// the error holds the line that says why.
llvm::Expected<std::string> run(const Command &Words);

llvm::Expected<std::string> readFile(const llvm::Twine &Path);

/// Writes a file whole or not at all, creating its folder if need be.
llvm::Error writeFile(const llvm::Twine &Path, const llvm::Twine &Contents);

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

} // namespace ptxfold::compare

#endif // PTXFOLD_UTILS_COMPARE_PROCESS_H
