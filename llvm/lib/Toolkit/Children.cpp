//===- Children.cpp - Work that may crash or hang -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A child does not outlive its parent, since it may hold a GPU.
//
//===----------------------------------------------------------------------===//

#include "Toolkit/Children.h"
#include "Toolkit/Process.h"
#include "llvm/Support/Errno.h"
#include <csignal>
#include <sys/mman.h>
#include <sys/prctl.h>

using namespace llvm;
using namespace ptxfold;

Expected<void *> ptxfold::detail::mapShared(size_t Size) {
  void *Shared = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Shared == MAP_FAILED)
    return createStringError("cannot map memory: " + sys::StrError());
  return Shared;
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
    Process Child = Process::fork([&] {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      Work();
      Returned = true;
      return 0;
    });
    Ending End = Child.wait();
    if (!End.Failure.empty())
      return createStringError(Twine(End.Failure));
    if (End.status() == FatalStatus)
      exit(FatalStatus);
    if (!Returned && !Finished())
      Died(End.Signal == SIGALRM || End.Signal == SIGPROF
               ? "no end within the time limit"
               : End.describe());
  }
  return Error::success();
}
