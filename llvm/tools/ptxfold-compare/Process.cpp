//===- Process.cpp - Running other programs -------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A compiler driver starts programs of its own, which llvm::sys::ExecuteAndWait
// would not stop. So each command runs in a new process group, led by a
// watchdog. The watchdog kills the group at the time limit, or as soon as this
// process has ended for any reason, which it learns from the end of a pipe.
//
//===----------------------------------------------------------------------===//

#include "Process.h"
#include "Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace ptxfold::compare {

static std::chrono::seconds TimeLimit;

void setTimeLimit(std::chrono::seconds Limit) { TimeLimit = Limit; }

namespace {

/// A pipe that nothing writes to, and whose write end only this process keeps.
struct Lifeline {
  int Ends[2];

  Lifeline() {
    if (pipe2(Ends, O_CLOEXEC))
      fail("cannot create a pipe: " + sys::StrError());
  }
};

/// A process group with its watchdog. Destruction kills what is left of it.
class ProcessGroup {
public:
  ProcessGroup();
  ProcessGroup(const ProcessGroup &) = delete;
  ~ProcessGroup();

  /// Runs a command to its end, and returns the status from waitpid.
  ErrorOr<int> execute(const Command &Words, const std::string &LogPath) const;

private:
  pid_t Watchdog;
};

} // namespace

/// This runs after a fork, so it may only call what is async-signal-safe.
[[noreturn]] static void watch(const Lifeline &Parent) {
  sigset_t All;
  sigfillset(&All);
  sigprocmask(SIG_SETMASK, &All, nullptr);
  if (setpgid(0, 0))
    _exit(1);
  close(Parent.Ends[1]);

  pollfd Hangup = {Parent.Ends[0], POLLIN, 0};
  timespec Limit = {TimeLimit.count(), 0};
  if (ppoll(&Hangup, 1, TimeLimit == 0s ? nullptr : &Limit, nullptr) > 0) {
    // Give the tools a moment to remove their own temporary files.
    kill(0, SIGTERM);
    poll(nullptr, 0, /*timeout=*/100);
  }
  kill(0, SIGKILL);
  _exit(1);
}

ProcessGroup::ProcessGroup() {
  static const Lifeline Self;
  Watchdog = fork();
  if (Watchdog == 0)
    watch(Self);
  if (Watchdog < 0)
    fail("cannot start a process: " + sys::StrError());
  // The group must exist before a command joins it, whichever runs first.
  setpgid(Watchdog, Watchdog);
}

ProcessGroup::~ProcessGroup() {
  kill(-Watchdog, SIGKILL);
  sys::RetryAfterSignal(-1, waitpid, Watchdog, nullptr, 0);
}

ErrorOr<int> ProcessGroup::execute(const Command &Words,
                                   const std::string &LogPath) const {
  std::vector<char *> Arguments;
  for (const std::string &Word : Words)
    Arguments.push_back(const_cast<char *>(Word.c_str()));
  Arguments.push_back(nullptr);

  posix_spawn_file_actions_t Streams;
  posix_spawn_file_actions_init(&Streams);
  posix_spawn_file_actions_addopen(&Streams, STDIN_FILENO, "/dev/null",
                                   O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&Streams, STDOUT_FILENO, LogPath.c_str(),
                                   O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&Streams, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&Attributes, Watchdog);
  pid_t Child;
  int Failure = posix_spawn(&Child, Arguments[0], &Streams, &Attributes,
                            Arguments.data(), environ);
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Streams);
  if (Failure)
    return std::error_code(Failure, std::generic_category());

  int Status;
  if (sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0) < 0)
    return errnoAsErrorCode();
  return Status;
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
  StringRef Name = sys::path::filename(Words[0]);
  auto Start = std::chrono::steady_clock::now();
  ErrorOr<int> Status = ProcessGroup().execute(Words, Log.path());
  if (!Status)
    return createStringError(Name + ": " + Status.getError().message());
  if (WIFSIGNALED(*Status) && TimeLimit != 0s &&
      std::chrono::steady_clock::now() - Start >= TimeLimit)
    return createStringError(Name + " was stopped after " +
                             Twine(TimeLimit.count()) +
                             " s; give it longer with --timeout");

  Expected<std::string> Output = readFile(Log.path());
  if (*Status == 0 || !Output)
    return Output;
  if (StringRef Complaint = findComplaint(*Output); !Complaint.empty())
    return createStringError(Complaint);
  if (WIFSIGNALED(*Status))
    return createStringError(Name + ": " + strsignal(WTERMSIG(*Status)));
  return createStringError(Name + ": exit status " +
                           Twine(WEXITSTATUS(*Status)));
}

} // namespace ptxfold::compare
