//===- Cache.cpp - Machine code kept between runs -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Writes entries atomically, and checks them when they are read.
//
//===----------------------------------------------------------------------===//

#include "Cache.h"
#include "ToolSupport/Files.h"
#include "ToolSupport/Outputs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"

using namespace llvm;

namespace ptxfold::compare {

static std::string hash(StringRef Text) {
  return toHex(BLAKE3::hash<16>(arrayRefFromStringRef(Text)));
}

CacheEntry::CacheEntry(StringRef Folder, StringRef Key)
    : Name(hash(Key)), Path((Folder + "/" + Name).str()) {}

std::string CacheEntry::checksumLine(StringRef Contents) const {
  return hash(Name + hash(Contents)) + '\n';
}

std::optional<std::string> CacheEntry::load() const {
  std::string File = readFileOrEmpty(Path);
  StringRef Contents = StringRef(File).split('\n').second;
  if (!StringRef(File).starts_with(checksumLine(Contents)))
    return std::nullopt;
  return Contents.str();
}

Error CacheEntry::store(StringRef Contents) const {
  return replaceFile(Path, checksumLine(Contents) + Contents.str());
}

} // namespace ptxfold::compare
