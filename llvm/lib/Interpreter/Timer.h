//===- Timer.h - Times kernels against each other ---------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A timed launch is this sequence, on the legacy default stream:
//
//   copy the original buffers back, on the device
//   keep the GPU busy for a moment
//   start event, the kernel, stop event
//
// The host queues the last line while the GPU is busy, and waits only after the
// last round, so the events do not time the host's own calls.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_INTERPRETER_TIMER_H
#define PTXFOLD_INTERPRETER_TIMER_H

#include "Interpreter/Driver.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace ptxfold {

/// Times each of \p Count launches \p Rounds times, and returns their medians
/// in milliseconds. Each round starts with another launch, so that drift
/// affects all alike. \p Restore and \p Launch take the launch's index, and
/// queue work.
std::vector<float> timeInRotation(Driver &CUDA, size_t Count, unsigned Rounds,
                                  llvm::function_ref<void(size_t)> Restore,
                                  llvm::function_ref<void(size_t)> Launch);

} // namespace ptxfold

#endif // PTXFOLD_INTERPRETER_TIMER_H
