//===- Files.cpp - Reading and writing plain files ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ToolSupport/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"
#include <cstdlib>

using namespace llvm;

Expected<std::string> ptxfold::readFile(const Twine &Path) {
  if (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path))
    return createStringError("'" + Path + "' is not a regular file");
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  return (*Buffer)->getBuffer().str();
}

std::string ptxfold::readFileOrEmpty(const Twine &Path) {
  return expectedToOptional(readFile(Path)).value_or("");
}

static Error writeOnce(const Twine &Path, StringRef Contents,
                       sys::fs::OpenFlags Flags) {
  std::error_code Failure;
  raw_fd_ostream OS(Path.str(), Failure, Flags);
  if (!Failure) {
    OS.SetUnbuffered();
    OS << Contents;
    Failure = OS.error();
    OS.clear_error();
  }
  return Failure ? createFileError(Path, Failure) : Error::success();
}

Error ptxfold::writeFile(const Twine &Path, StringRef Contents) {
  return writeOnce(Path, Contents, sys::fs::OF_None);
}

Error ptxfold::appendToFile(const Twine &Path, StringRef Contents) {
  return writeOnce(Path, Contents, sys::fs::OF_Append);
}

Expected<std::string> ptxfold::makeFolder(const Twine &Prefix) {
  // sys::fs::createUniqueDirectory would take a '%' for a placeholder.
  std::string Path = (Prefix + "-XXXXXX").str();
  if (!mkdtemp(Path.data()))
    return createFileError(Prefix, errnoAsErrorCode());
  return Path;
}
