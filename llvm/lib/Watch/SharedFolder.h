//===- SharedFolder.h - Files shared with the program -----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The tool makes a temporary folder. Its library inside the program leaves
// there what it finds, so that nothing is lost however the program ends.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_WATCH_SHAREDFOLDER_H
#define PTXFOLD_WATCH_SHAREDFOLDER_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace ptxfold {

class SharedFolder {
public:
  explicit SharedFolder(llvm::StringRef Folder) : Folder(Folder) {}

  std::string path(const llvm::Twine &Name) const {
    return (Folder + "/" + Name).str();
  }
  llvm::Expected<std::string> read(const llvm::Twine &Name) const;
  /// Other threads and processes see the whole file or none.
  llvm::Error write(const llvm::Twine &Name, llvm::StringRef Contents) const;

  /// With \p Create, the object starts as zeros. It lasts as long as the
  /// process.
  template <typename T>
  llvm::Expected<T *> map(const llvm::Twine &Name, bool Create) const {
    llvm::Expected<void *> Bytes = mapBytes(Name, sizeof(T), Create);
    if (!Bytes)
      return Bytes.takeError();
    return static_cast<T *>(*Bytes);
  }

private:
  llvm::Expected<void *> mapBytes(const llvm::Twine &Name, size_t Size,
                                  bool Create) const;

  std::string Folder;
};

} // namespace ptxfold

#endif // PTXFOLD_WATCH_SHAREDFOLDER_H
