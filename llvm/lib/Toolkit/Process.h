//===- Process.h - Starting and waiting for processes -----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every command starts its processes here. The launchers do too, so this file
// uses nothing of LLVM; Commands.h turns its results into LLVM's errors.
//
// llvm::sys::ExecuteAndWait does not serve. It cannot say which signal ended a
// program, pass a signal on, or stop the programs that a compiler has started.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLKIT_PROCESS_H
#define PTXFOLD_TOOLKIT_PROCESS_H

#include <chrono>
#include <functional>
#include <string>
#include <sys/types.h>
#include <vector>

namespace ptxfold {

/// As a command, a program and then its arguments. No shell reads them.
using Arguments = std::vector<std::string>;

/// How a process has ended.
struct Ending {
  /// The status as a shell would give it.
  int status() const { return Signal ? 128 + Signal : Code; }
  /// "exit status 3", or the name of the signal.
  std::string describe() const;

  int Code = 1, Signal = 0;
  /// If the process could not be started or waited for, the cause.
  std::string Failure;
  /// Whether runWithin has stopped it.
  bool TimedOut = false;
};

class Process {
public:
  /// Starts the program \p Words[0], which is looked up on PATH. If \p Log is
  /// given, the program reads nothing, and both of its output streams go there.
  /// It joins the process group \p Group, if that is given.
  static Process start(const Arguments &Words, const std::string &Log = "",
                       pid_t Group = 0);
  /// Calls \p Work in a copy of this process, which exits with the result.
  static Process fork(const std::function<int()> &Work);

  /// Not positive if the process could not be started.
  pid_t id() const { return Id; }
  bool isRunning() const;
  /// Must be called once. It also reports a failure to start.
  Ending wait();

private:
  pid_t Id = 0;
  std::string Failure;
};

/// Runs a program as Process::start does. Neither it nor the processes that it
/// starts outlive this process, or \p Limit unless that is zero.
Ending runWithin(std::chrono::seconds Limit, const Arguments &Words,
                 const std::string &Log);

/// Replaces this process with the program \p Words[0]. Returns only on failure,
/// with the cause.
std::string become(const Arguments &Words);

/// From now on none of these signals ends this process, which can therefore
/// remove its files. The first kind goes to the child that it waits for, and
/// the second is dropped. Children handle signals as this process did before.
void catchSignals(std::initializer_list<int> PassedOn,
                  std::initializer_list<int> Dropped = {});

/// The last signal that was to be passed on, or 0.
int endingSignal();

} // namespace ptxfold

#endif // PTXFOLD_TOOLKIT_PROCESS_H
