//===- Process.cpp - Running other programs -------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Commands and their scratch files.
//
//===----------------------------------------------------------------------===//

#include "Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace ptxfold::compare {

void fail(const Twine &Message) {
  WithColor::error(errs(), "ptxfold-compare") << Message << '\n';
  sys::RunInterruptHandlers();
  sys::Process::Exit(1, /*NoCleanup=*/true);
}

ScratchFile::ScratchFile(StringRef Extension, StringRef Contents) {
  SmallString<128> Name;
  std::error_code Failure =
      sys::fs::createTemporaryFile("ptxfold-compare", Extension, Name);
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

Expected<std::string> readFile(const Twine &Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  return (*Buffer)->getBuffer().str();
}

Error writeFile(const Twine &Path, const Twine &Contents) {
  std::string Name = Path.str();
  StringRef Folder = sys::path::parent_path(Name);
  if (std::error_code Failure = sys::fs::create_directories(Folder))
    return createFileError(Folder, Failure);
  return writeToOutput(Name, [&](raw_ostream &OS) {
    OS << Contents;
    return Error::success();
  });
}

/// The first line that reports an error, or else the first line.
static StringRef findComplaint(StringRef Output) {
  for (StringRef Line : split(Output, '\n'))
    if (Line.contains_insensitive("error:") || Line.contains("error ") ||
        Line.contains("fatal "))
      return Line.trim();
  return Output.ltrim().split('\n').first;
}

Expected<std::string> run(const Command &Words) {
  ScratchFile Log("log");
  std::string Reason;
  int Status = sys::ExecuteAndWait(
      Words[0], to_vector_of<StringRef>(Words), /*Env=*/std::nullopt,
      {StringRef(), StringRef(Log.path()), StringRef(Log.path())},
      /*SecondsToWait=*/0, /*MemoryLimit=*/0, &Reason);
  Expected<std::string> Output = readFile(Log.path());
  if (Status == 0 || !Output)
    return Output;
  if (StringRef Complaint = findComplaint(*Output); !Complaint.empty())
    return createStringError(Complaint);
  return createStringError(
      sys::path::filename(Words[0]) + ": " +
      (Reason.empty() ? "exit status " + itostr(Status) : Reason));
}

} // namespace ptxfold::compare
