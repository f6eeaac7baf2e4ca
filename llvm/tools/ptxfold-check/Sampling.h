//===- Sampling.h - Chooses what a launch runs ------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each kernel has a budget of instructions. A launch that fits in what is left
// runs whole. Of a larger one, the first block, the last and some at random
// run. They lie at the same fractions of every grid, so a kernel tends to read
// what the one before it has really computed.
//
// Each block is compared by itself, and nvcc's results stay. One wrong kernel
// therefore does not make the next one differ.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_CHECK_SAMPLING_H
#define PTXFOLD_TOOLS_CHECK_SAMPLING_H

#include "Ledger.h"
#include "Modules.h"
#include <set>

namespace ptxfold::checker {

/// What a kernel's launches have used so far.
struct Spending {
  uint64_t Instructions = 0;
  /// The threads in a block, and the grid's size in steps of four times.
  std::set<std::pair<uint64_t, unsigned>> Shapes;
};

/// Runs and compares as much of \p L as the budget allows. It fails only if the
/// record cannot be written.
llvm::Error checkLaunch(const Launch &L, LoadedModule &Module,
                        DeviceMemory &Memory, const Settings &Chosen,
                        Spending &Spent, KernelRecord &Record);

} // namespace ptxfold::checker

#endif // PTXFOLD_TOOLS_CHECK_SAMPLING_H
