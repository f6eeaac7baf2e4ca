//===- Process.cpp - Starting and waiting for processes -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A program with a time limit runs in a new process group, led by a watchdog.
// The watchdog kills the group at the limit, or as soon as this process has
// ended for any reason, which it learns from the end of a pipe.
//
//===----------------------------------------------------------------------===//

#include "Toolkit/Process.h"
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace ptxfold;

static std::atomic<pid_t> Awaited;
static std::atomic<int> Received;
static sigset_t Caught;

static void passOn(int Signal) {
  Received = Signal;
  if (pid_t Child = Awaited)
    kill(Child, Signal);
}

void ptxfold::catchSignals(std::initializer_list<int> PassedOn,
                           std::initializer_list<int> Dropped) {
  auto Catch = [](int Signal, void (*Handler)(int)) {
    if (std::signal(Signal, Handler) == SIG_IGN)
      std::signal(Signal, SIG_IGN);
    else
      sigaddset(&Caught, Signal);
  };
  for (int Signal : PassedOn)
    Catch(Signal, passOn);
  // A child would inherit SIG_IGN.
  for (int Signal : Dropped)
    Catch(Signal, [](int) {});
}

int ptxfold::endingSignal() { return Received; }

namespace {
/// Delays the caught signals, so that none is lost or passed on twice.
struct HeldSignals {
  HeldSignals() { sigprocmask(SIG_BLOCK, &Caught, &Before); }
  ~HeldSignals() { sigprocmask(SIG_SETMASK, &Before, nullptr); }
  sigset_t Before;
};
} // namespace

std::string Ending::describe() const {
  return Signal ? strsignal(Signal) : "exit status " + std::to_string(Code);
}

static std::vector<char *> pointersTo(const Arguments &Words) {
  std::vector<char *> Pointers;
  for (const std::string &Word : Words)
    Pointers.push_back(const_cast<char *>(Word.c_str()));
  Pointers.push_back(nullptr);
  return Pointers;
}

static std::string cannot(const std::string &Action, int Code) {
  return "cannot " + Action + ": " + std::strerror(Code);
}

std::string ptxfold::become(const Arguments &Words) {
  execvp(Words[0].c_str(), pointersTo(Words).data());
  int Code = errno;
  return cannot("run '" + Words[0] + "'", Code);
}

Process Process::start(const Arguments &Words, const std::string &Log,
                       pid_t Group) {
  posix_spawn_file_actions_t Streams;
  posix_spawn_file_actions_init(&Streams);
  if (!Log.empty()) {
    posix_spawn_file_actions_addopen(&Streams, STDIN_FILENO, "/dev/null",
                                     O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&Streams, STDOUT_FILENO, Log.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&Streams, STDOUT_FILENO, STDERR_FILENO);
  }
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setflags(&Attributes, Group ? POSIX_SPAWN_SETPGROUP : 0);
  posix_spawnattr_setpgroup(&Attributes, Group);

  Process Child;
  if (int Code = posix_spawnp(&Child.Id, Words[0].c_str(), &Streams,
                              &Attributes, pointersTo(Words).data(), environ)) {
    Child.Id = 0;
    Child.Failure = cannot("run '" + Words[0] + "'", Code);
  }
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Streams);
  return Child;
}

Process Process::fork(const std::function<int()> &Work) {
  Process Child;
  {
    HeldSignals Held;
    Child.Id = ::fork();
    if (int Code = errno; Child.Id < 0)
      Child.Failure = cannot("start a process", Code);
    for (int Signal = 1; Child.Id == 0 && Signal < NSIG; ++Signal)
      if (sigismember(&Caught, Signal) == 1)
        std::signal(Signal, SIG_DFL);
  }
  if (Child.Id == 0)
    _exit(Work());
  return Child;
}

bool Process::isRunning() const {
  siginfo_t Ended = {};
  return Id > 0 && !waitid(P_PID, Id, &Ended, WEXITED | WNOHANG | WNOWAIT) &&
         !Ended.si_pid;
}

Ending Process::wait() {
  Ending End;
  End.Failure = Failure;
  if (Id <= 0)
    return End;
  {
    HeldSignals Held;
    Awaited = Id;
    if (Received)
      kill(Id, Received);
  }
  int Status = 0, Code = 0;
  do
    Code = waitpid(Id, &Status, 0) < 0 ? errno : 0;
  while (Code == EINTR);
  Awaited = 0;
  if (Code)
    End.Failure = cannot("wait for a process", Code);
  else if (WIFSIGNALED(Status))
    End.Signal = WTERMSIG(Status);
  else
    End.Code = WEXITSTATUS(Status);
  return End;
}

namespace {
/// A pipe that nothing writes to, and whose write end only this process keeps.
struct Lifeline {
  int Ends[2] = {};
  int Code = pipe2(Ends, O_CLOEXEC) ? errno : 0;
};
} // namespace

/// This runs after a fork, so it may only call what is async-signal-safe.
static int watch(const Lifeline &Parent, time_t Seconds) {
  sigset_t All;
  sigfillset(&All);
  sigprocmask(SIG_SETMASK, &All, nullptr);
  if (setpgid(0, 0))
    return 1;
  close(Parent.Ends[1]);

  pollfd Hangup = {Parent.Ends[0], POLLIN, 0};
  timespec Limit = {Seconds, 0};
  if (ppoll(&Hangup, 1, Seconds ? &Limit : nullptr, nullptr) > 0) {
    // Give the tools a moment to remove their own temporary files.
    kill(0, SIGTERM);
    poll(nullptr, 0, /*timeout=*/100);
  }
  return kill(0, SIGKILL);
}

Ending ptxfold::runWithin(std::chrono::seconds Limit, const Arguments &Words,
                          const std::string &Log) {
  static const Lifeline Self;
  if (Self.Code)
    return {1, 0, cannot("create a pipe", Self.Code)};
  auto Start = std::chrono::steady_clock::now();
  Process Watchdog = Process::fork([&] { return watch(Self, Limit.count()); });
  pid_t Group = Watchdog.id();
  if (Group <= 0)
    return Watchdog.wait();
  // The group must exist before the program joins it, whichever runs first.
  setpgid(Group, Group);

  Ending End = Process::start(Words, Log, Group).wait();
  End.TimedOut = End.Signal && Limit.count() &&
                 std::chrono::steady_clock::now() - Start >= Limit;
  kill(-Group, SIGKILL);
  Watchdog.wait();
  return End;
}
