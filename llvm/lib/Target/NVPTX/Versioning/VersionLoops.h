//===- VersionLoops.h - Test at run time what is not proved ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_VERSIONING_VERSIONLOOPS_H
#define PTXFOLD_VERSIONING_VERSIONLOOPS_H

#include "Support/LoopAnalyses.h"

namespace llvm::ptxfold {

/// Gives a faster version to each loop that is slow only because its pointers
/// may overlap. Returns whether there was any.
bool versionLoops(Function &F, const LoopAnalyses &Analyses);

} // namespace llvm::ptxfold

#endif // PTXFOLD_VERSIONING_VERSIONLOOPS_H
