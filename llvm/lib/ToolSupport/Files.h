//===- Files.h - Reading and writing plain files ----------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Nothing here installs a signal handler or ends the process, so it may run
// inside a user's program. Outputs.h writes the files that a user names.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLSUPPORT_FILES_H
#define PTXFOLD_TOOLSUPPORT_FILES_H

#include "llvm/Support/Error.h"

namespace ptxfold {

/// Reads a regular file. Any other kind is an error, as it might never end.
llvm::Expected<std::string> readFile(const llvm::Twine &Path);

/// The same, but a file that cannot be read counts as empty.
std::string readFileOrEmpty(const llvm::Twine &Path);

/// Writes in place, so \p Path may be a stream.
llvm::Error writeFile(const llvm::Twine &Path, llvm::StringRef Contents);

/// Several processes may append to one file.
llvm::Error appendToFile(const llvm::Twine &Path, llvm::StringRef Contents);

/// Creates a private folder whose name begins with \p Prefix.
llvm::Expected<std::string> makeFolder(const llvm::Twine &Prefix);

} // namespace ptxfold

#endif // PTXFOLD_TOOLSUPPORT_FILES_H
