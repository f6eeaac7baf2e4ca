//===- StagedFile.cpp - Replacing a file in one step ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The temporary file has a short random name, so that it fits wherever the
// final name does.
//
//===----------------------------------------------------------------------===//

#include "ToolSupport/StagedFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>

using namespace llvm;

namespace ptxfold {

StagedFile::~StagedFile() {
  if (Temporary.empty())
    return;
  std::ignore = sys::fs::remove(Temporary);
  sys::DontRemoveFileOnSignal(Temporary);
}

std::error_code StagedFile::create(int &FD) {
  SmallString<128> Name, Candidate(sys::path::parent_path(Path));
  sys::fs::createUniquePath(".%%%%%%%%%%%%%%%%.tmp", Name,
                            /*MakeAbsolute=*/false);
  sys::path::append(Candidate, Name);
  if (std::error_code Failure =
          sys::fs::openFileForWrite(Candidate, FD, sys::fs::CD_CreateNew))
    return Failure;
  Temporary = Candidate.str();
  sys::RemoveFileOnSignal(Temporary);
  // That call installs a handler, which takes a file size limit for a crash.
  std::signal(SIGXFSZ, SIG_IGN);
  return {};
}

std::error_code StagedFile::write(StringRef Contents) {
  int FD;
  if (std::error_code Failure = create(FD))
    return Failure;
  raw_fd_ostream OS(FD, /*shouldClose=*/true);
  sys::fs::file_status Old;
  if (!sys::fs::status(Path, Old) && sys::fs::is_regular_file(Old))
    if (std::error_code Failure =
            sys::fs::setPermissions(FD, Old.permissions()))
      return Failure;
  OS << Contents;
  OS.close();
  std::error_code Failure = OS.error();
  OS.clear_error();
  return Failure;
}

std::error_code StagedFile::commit() {
  if (std::error_code Failure = sys::fs::rename(Temporary, Path))
    return Failure;
  sys::DontRemoveFileOnSignal(Temporary);
  Temporary.clear();
  return {};
}

} // namespace ptxfold
