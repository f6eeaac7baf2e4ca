//===- Outputs.cpp - A tool's outputs and errors --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An output is written beside its destination and then renamed, unless that
// would replace something other than a regular file.
//
//===----------------------------------------------------------------------===//

#include "ToolSupport/Outputs.h"
#include "ToolSupport/Files.h"
#include "ToolSupport/StagedFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"
#include <mutex>
#include <unistd.h>

using namespace llvm;

namespace ptxfold {

void fail(const Twine &Message) {
  WithColor::error(errs(), ToolName) << Message << '\n';
  sys::RunInterruptHandlers();
  sys::Process::Exit(1, /*NoCleanup=*/true);
}

ScratchFile::ScratchFile(StringRef Extension, StringRef Contents) {
  SmallString<128> Name;
  std::error_code Failure =
      sys::fs::createTemporaryFile(ToolName, Extension, Name);
  if (!Failure) {
    Path = Name.str();
    sys::RemoveFileOnSignal(Path);
    Failure = sys::writeFileWithEncoding(Path, Contents);
  }
  if (Failure)
    fail("cannot write a temporary file: " + Failure.message() +
         "; set TMPDIR to a writable folder");
}

ScratchFile::~ScratchFile() {
  std::ignore = sys::fs::remove(Path);
  sys::DontRemoveFileOnSignal(Path);
}

void flushStandardOutput() {
  outs().flush();
  std::error_code Failure = outs().error();
  outs().clear_error();
  if (Failure)
    fail("cannot write to standard output: " + Failure.message());
}

/// Opening such a path again would discard what has been printed.
static bool isStandardOutput(StringRef Path) {
  sys::fs::file_status Named, Output;
  return Path == "-" || (!sys::fs::status(Path, Named) &&
                         !sys::fs::status(STDOUT_FILENO, Output) &&
                         sys::fs::equivalent(Named, Output));
}

/// The regular file to rename an output to, which need not exist yet. There is
/// none for a FIFO, a device or a link whose target is missing.
static std::optional<std::string> findReplaceableFile(StringRef Path) {
  SmallString<128> Real;
  if (sys::fs::is_regular_file(Path) && !sys::fs::real_path(Path, Real))
    return Real.str().str();
  if (sys::fs::exists(Path) || sys::fs::is_symlink_file(Path))
    return std::nullopt;
  return Path.str();
}

static Error createParentFolder(StringRef Path) {
  StringRef Folder = sys::path::parent_path(Path);
  if (!Folder.empty())
    if (std::error_code Failure = sys::fs::create_directories(Folder))
      return createFileError(Folder, Failure);
  return Error::success();
}

Error replaceFile(StringRef Path, StringRef Contents) {
  if (Error Failure = createParentFolder(Path))
    return Failure;
  StagedFile File(Path);
  std::error_code Failure = File.write(Contents);
  if (!Failure)
    Failure = File.commit();
  return Failure ? createFileError(Path, Failure) : Error::success();
}

Error writeOutput(const Twine &Path, StringRef Contents) {
  std::string Name = Path.str();
  if (isStandardOutput(Name)) {
    static std::mutex Printing;
    std::lock_guard Lock(Printing);
    outs() << Contents;
    flushStandardOutput();
    return Error::success();
  }
  if (sys::fs::exists(Name))
    if (std::error_code Failure =
            sys::fs::access(Name, sys::fs::AccessMode::Write))
      return createFileError(Name, Failure);
  std::optional<std::string> File = findReplaceableFile(Name);
  return File ? replaceFile(*File, Contents) : writeFile(Name, Contents);
}

bool canWriteOutput(StringRef Path) {
  if (isStandardOutput(Path))
    return true;
  if (sys::fs::exists(Path) &&
      (sys::fs::is_directory(Path) || !sys::fs::can_write(Path)))
    return false;
  std::optional<std::string> File = findReplaceableFile(Path);
  if (!File)
    return true;
  StringRef Folder = sys::path::parent_path(*File);
  if (Folder.empty())
    Folder = ".";
  return sys::fs::is_directory(Folder) && sys::fs::can_write(Folder);
}

} // namespace ptxfold
