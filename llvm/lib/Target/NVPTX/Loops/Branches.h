//===- Branches.h - Passes that take branches out of loops ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A branch in a loop costs instructions in every trip, and keeps ptxas from
// starting the loads that follow it early.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LOOPS_BRANCHES_H
#define PTXFOLD_LOOPS_BRANCHES_H

#include "Support/LoopAnalyses.h"

namespace llvm::ptxfold {

struct MachineModel;

/// Makes a version of a loop for each value of a uniform, invariant condition.
bool unswitchLoops(Function &F, const LoopAnalyses &Analyses,
                   const MachineModel &Model);

/// Replaces the last branch of a short `else if` chain with selects.
bool flattenBranches(const LoopAnalyses &Analyses, const MachineModel &Model);

} // namespace llvm::ptxfold

#endif // PTXFOLD_LOOPS_BRANCHES_H
