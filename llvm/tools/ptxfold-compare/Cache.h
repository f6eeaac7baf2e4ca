//===- Cache.h - Machine code kept between runs -----------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each entry is a file that is named after a hash of its key, and that starts
// with a hash of its key and contents. An entry that is damaged in any way is a
// miss.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_COMPARE_CACHE_H
#define PTXFOLD_TOOLS_COMPARE_CACHE_H

#include "llvm/Support/Error.h"
#include <optional>
#include <string>

namespace ptxfold::compare {

class CacheEntry {
public:
  CacheEntry(llvm::StringRef Folder, llvm::StringRef Key);

  std::optional<std::string> load() const;
  llvm::Error store(llvm::StringRef Contents) const;

private:
  std::string checksumLine(llvm::StringRef Contents) const;

  std::string Name, Path;
};

} // namespace ptxfold::compare

#endif // PTXFOLD_TOOLS_COMPARE_CACHE_H
