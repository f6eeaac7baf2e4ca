//===- Children.cpp - Work that may crash or hang -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A child does not outlive its parent, since it may hold a GPU.
//
//===----------------------------------------------------------------------===//

#include "Children.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include <csignal>
#include <cstring>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace ptxfold;

Expected<void *> ptxfold::detail::mapShared(size_t Size) {
  void *Shared = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Shared == MAP_FAILED)
    return createStringError("cannot map memory: " + sys::StrError());
  return Shared;
}

static std::string describeEnd(int Status) {
  if (!WIFSIGNALED(Status))
    return "exit status " + itostr(WEXITSTATUS(Status));
  if (WTERMSIG(Status) == SIGALRM || WTERMSIG(Status) == SIGPROF)
    return "no end within the time limit";
  return strsignal(WTERMSIG(Status));
}

Error ptxfold::detail::runInChildren(function_ref<bool()> Finished,
                                     function_ref<void()> Work,
                                     function_ref<void(StringRef)> Died,
                                     int FatalStatus) {
  Expected<void *> Shared = mapShared(sizeof(bool));
  if (!Shared)
    return Shared.takeError();
  // The status alone cannot tell, since a task may call exit(0).
  bool &Returned = *static_cast<bool *>(*Shared);
  while (!Finished()) {
    Returned = false;
    pid_t Child = fork();
    if (Child == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      Work();
      Returned = true;
      _exit(0);
    }
    int Status = 0;
    if (Child < 0 || sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0) < 0)
      return createStringError("cannot run a process: " + sys::StrError());
    if (WIFEXITED(Status) && WEXITSTATUS(Status) == FatalStatus)
      exit(FatalStatus);
    if (!Returned && !Finished())
      Died(describeEnd(Status));
  }
  return Error::success();
}
