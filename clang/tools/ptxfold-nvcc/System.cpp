//===- System.cpp - Files and processes -----------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "System.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA256.h"
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace ptxfold;

Expected<std::string> nvcc::readFile(const Twine &Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  return (*Buffer)->getBuffer().str();
}

Error nvcc::writeFile(const Twine &Path, StringRef Contents, bool Append) {
  std::error_code Failure;
  raw_fd_ostream Out(Path.str(), Failure,
                     Append ? sys::fs::OF_Append : sys::fs::OF_None);
  if (!Failure) {
    // One write, because several processes may append to a file.
    Out.SetUnbuffered();
    Out << Contents;
    Failure = Out.error();
    Out.clear_error();
  }
  return Failure ? createFileError(Path, Failure) : Error::success();
}

Expected<std::string> nvcc::makeFolder(const Twine &Prefix) {
  std::string Path = (Prefix + "-XXXXXX").str();
  if (!mkdtemp(Path.data()))
    return createFileError(Prefix, errnoAsErrorCode());
  return Path;
}

std::string nvcc::digest(StringRef Text) {
  return toHex(SHA256::hash(arrayRefFromStringRef(Text)), /*LowerCase=*/true)
      .substr(0, 24);
}

static std::vector<char *> pointersTo(const Arguments &Words) {
  std::vector<char *> Pointers;
  for (const std::string &Word : Words)
    Pointers.push_back(const_cast<char *>(Word.c_str()));
  Pointers.push_back(nullptr);
  return Pointers;
}

static Error cannotRun(const Arguments &Words, int Code) {
  return createStringError("cannot run '" + Twine(Words[0]) +
                           "': " + sys::StrError(Code));
}

Expected<pid_t> nvcc::start(const Arguments &Words, StringRef Log) {
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  if (!Log.empty()) {
    posix_spawn_file_actions_addopen(&Actions, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&Actions, 1, Log.str().c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&Actions, 1, 2);
  }
  pid_t Process = 0;
  int Code = posix_spawnp(&Process, Words[0].c_str(), &Actions, nullptr,
                          pointersTo(Words).data(), environ);
  posix_spawn_file_actions_destroy(&Actions);
  if (Code)
    return cannotRun(Words, Code);
  return Process;
}

int nvcc::finish(pid_t Process) {
  int Status = 0;
  if (sys::RetryAfterSignal(-1, waitpid, Process, &Status, 0) < 0)
    return 1;
  return WIFEXITED(Status) ? WEXITSTATUS(Status) : 128 + WTERMSIG(Status);
}

Error nvcc::runUntil(const Arguments &Words, StringRef Log,
                     function_ref<bool()> IsEnough) {
  Expected<pid_t> Process = start(Words, Log);
  if (!Process)
    return Process.takeError();
  while (waitpid(*Process, nullptr, WNOHANG) == 0) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    if (IsEnough())
      kill(*Process, SIGKILL);
  }
  return Error::success();
}

Expected<std::string> nvcc::capture(const Arguments &Words, const Twine &Log) {
  Expected<pid_t> Process = start(Words, Log.str());
  if (!Process)
    return Process.takeError();
  int Status = finish(*Process);
  Expected<std::string> Output = readFile(Log);
  if (!Output || Status == 0)
    return Output;

  StringRef Tool = sys::path::filename(Words[0]);
  for (StringRef Line : split(*Output, '\n'))
    for (StringRef Marker : {"error: ", "error   : ", "fatal   : ", "ERROR: "})
      if (Line.contains(Marker))
        return createStringError(Tool + " failed: " + Line.trim());
  return createStringError(Tool + " failed with status " + Twine(Status));
}

Error nvcc::become(const Arguments &Words) {
  execvp(Words[0].c_str(), pointersTo(Words).data());
  return cannotRun(Words, errno);
}

std::string nvcc::valueOf(const Arguments &Words, StringRef Flag) {
  for (size_t I = Words.size(); I > 1; --I)
    if (Words[I - 2] == Flag)
      return Words[I - 1];
  return "";
}
