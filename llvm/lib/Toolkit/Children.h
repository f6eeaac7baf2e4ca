//===- Children.h - Work that may crash or hang -----------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A list of tasks runs in a child process, whose progress is in memory that it
// shares with its parent. If the child dies, only its current task fails, and a
// new child continues with the next.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLKIT_CHILDREN_H
#define PTXFOLD_TOOLKIT_CHILDREN_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace ptxfold {
namespace detail {

llvm::Expected<void *> mapShared(size_t Size);

llvm::Error runInChildren(llvm::function_ref<bool()> Finished,
                          llvm::function_ref<void()> Work,
                          llvm::function_ref<void(llvm::StringRef)> Died,
                          int FatalStatus);

} // namespace detail

/// Calls \p Work(P) in one new process after another, until P.finished(). If a
/// process ends before \p Work returns, this process calls \p Died(P, Cause),
/// which must move P past the task. SIGALRM and SIGPROF mean that the task ran
/// out of time. If a process exits with \p FatalStatus, so does this one.
template <typename Progress, typename WorkFn, typename DiedFn>
llvm::Expected<Progress> runInChildren(WorkFn Work, DiedFn Died,
                                       int FatalStatus) {
  static_assert(std::is_trivially_copyable_v<Progress>);
  llvm::Expected<void *> Shared = detail::mapShared(sizeof(Progress));
  if (!Shared)
    return Shared.takeError();
  Progress &P = *new (*Shared) Progress;
  if (llvm::Error Failure = detail::runInChildren(
          [&] { return P.finished(); }, [&] { Work(P); },
          [&](llvm::StringRef Cause) { Died(P, Cause); }, FatalStatus))
    return Failure;
  return P;
}

} // namespace ptxfold

#endif // PTXFOLD_TOOLKIT_CHILDREN_H
