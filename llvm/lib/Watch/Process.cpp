//===- Process.cpp - Runs the program, and then the replays ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Signals are blocked around fork, so that none is lost or handled twice.
//
//===----------------------------------------------------------------------===//

#include "Process.h"
#include "llvm/Support/Errno.h"
#include <csignal>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace ptxfold;

static volatile sig_atomic_t Child = 0, Received = 0;

static void handleSignal(int Signal) {
  if (Signal == SIGINT || Signal == SIGQUIT)
    return;
  Received = Signal;
  if (Child > 0)
    kill(Child, Signal);
}

int ptxfold::endingSignal() { return Received; }

Expected<int> ptxfold::runChild(function_ref<int()> Work) {
  constexpr int Signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
  sigset_t All, Given;
  sigfillset(&All);
  sigprocmask(SIG_BLOCK, &All, &Given);
  Child = fork();
  std::string Cause = sys::StrError();
  for (int Signal : Signals)
    if (std::signal(Signal, Child ? handleSignal : SIG_DFL) == SIG_IGN)
      std::signal(Signal, SIG_IGN);
  sigprocmask(SIG_SETMASK, &Given, nullptr);
  if (Child == 0)
    _exit(Work());
  if (Child < 0)
    return createStringError("cannot start a process: " + Cause);

  int Status = 0;
  pid_t Ended = sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0);
  Child = 0;
  if (Ended < 0)
    return createStringError("cannot wait for a process: " + sys::StrError());
  return WIFEXITED(Status) ? WEXITSTATUS(Status) : 128 + WTERMSIG(Status);
}

Expected<int> ptxfold::runProgram(const std::string &Path,
                                  ArrayRef<std::string> Command) {
  std::vector<char *> Words;
  for (const std::string &Word : Command)
    Words.push_back(const_cast<char *>(Word.c_str()));
  Words.push_back(nullptr);

  // The child sends errno if it cannot become the program.
  int Pipe[2], Code = 0;
  if (pipe2(Pipe, O_CLOEXEC | O_NONBLOCK))
    return errorCodeToError(errnoAsErrorCode());
  Expected<int> Status = runChild([&] {
    execv(Path.c_str(), Words.data());
    return int(write(Pipe[1], &errno, sizeof(int)));
  });
  bool Failed = read(Pipe[0], &Code, sizeof(int)) > 0;
  close(Pipe[0]);
  close(Pipe[1]);
  if (Status && Failed)
    return createStringError("cannot run '" + Twine(Path) +
                             "': " + sys::StrError(Code));
  return Status;
}
