//===- SharedFolder.cpp - Files shared with the program -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This code also runs inside the user's program. It therefore installs no
// signal handler, raises no signal and keeps no file open.
//
//===----------------------------------------------------------------------===//

#include "Watch/SharedFolder.h"
#include "ToolSupport/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Threading.h"
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;
using namespace ptxfold;

Expected<std::string> SharedFolder::read(const Twine &Name) const {
  return readFile(path(Name));
}

Error SharedFolder::write(const Twine &Name, StringRef Contents) const {
  std::string Temporary = path("part-" + Twine(get_threadid()));
  std::error_code Failure;
  // Going past this limit would raise SIGXFSZ.
  if (rlimit Limit;
      !getrlimit(RLIMIT_FSIZE, &Limit) && Contents.size() > Limit.rlim_cur)
    Failure = std::make_error_code(std::errc::file_too_large);
  if (!Failure)
    Failure = errorToErrorCode(writeFile(Temporary, Contents));
  if (!Failure)
    Failure = sys::fs::rename(Temporary, path(Name));
  if (!Failure)
    return Error::success();
  std::ignore = sys::fs::remove(Temporary);
  return createStringError("cannot write a temporary file: " +
                           Failure.message());
}

Expected<void *> SharedFolder::mapBytes(const Twine &Name, size_t Size,
                                        bool Create) const {
  // A store to a hole in a file would raise SIGBUS if the disk were full.
  if (Create)
    if (Error Failure = write(Name, std::string(Size, 0)))
      return Failure;
  int File = ::open(path(Name).c_str(), O_RDWR | O_CLOEXEC);
  if (File < 0)
    return createFileError(path(Name), errnoAsErrorCode());
  void *Mapped =
      mmap(nullptr, Size, PROT_READ | PROT_WRITE, MAP_SHARED, File, 0);
  std::error_code Failure = errnoAsErrorCode();
  close(File);
  if (Mapped == MAP_FAILED)
    return createFileError(path(Name), Failure);
  return Mapped;
}
