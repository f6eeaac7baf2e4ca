//===- Replay.h - Runs saved launches with both builds ----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Replays run in child processes, after the program has ended. A kernel that
// faults, hangs or prints therefore costs only its own measurement.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_TIME_REPLAY_H
#define PTXFOLD_TOOLS_TIME_REPLAY_H

#include "Session.h"
#include "llvm/ADT/ArrayRef.h"

namespace ptxfold::timing {

/// Saves the outcome of each of \p Groups in \p S. This process must not have
/// initialized the driver.
llvm::Error replayGroups(const Session &S, llvm::ArrayRef<unsigned> Groups);

} // namespace ptxfold::timing

#endif // PTXFOLD_TOOLS_TIME_REPLAY_H
