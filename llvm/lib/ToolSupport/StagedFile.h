//===- StagedFile.h - Replacing a file in one step --------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// New contents are written beside a file and then renamed to it, so that a
// failure or a signal leaves the old contents. llvm::sys::fs::TempFile does not
// serve, because it takes a '%' in the name of a folder for a placeholder.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLSUPPORT_STAGEDFILE_H
#define PTXFOLD_TOOLSUPPORT_STAGEDFILE_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <system_error>

namespace ptxfold {

class StagedFile {
public:
  /// Whatever \p Path names will be replaced, even if it is a link or a FIFO.
  explicit StagedFile(llvm::StringRef Path) : Path(Path) {}
  StagedFile(const StagedFile &) = delete;
  /// Discards contents that were not committed.
  ~StagedFile();

  const std::string &path() const { return Path; }

  /// Writes the new contents, with the permissions of the old file if any.
  std::error_code write(llvm::StringRef Contents);
  std::error_code commit();

private:
  std::error_code create(int &FD);

  std::string Path, Temporary;
};

} // namespace ptxfold

#endif // PTXFOLD_TOOLSUPPORT_STAGEDFILE_H
