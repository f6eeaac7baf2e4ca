//===- Optimize.h - Optimizations that LLVM misses on a GPU ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each function returns whether it changed anything. docs/optimizations.md
// describes them.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_OPTIMIZE_OPTIMIZE_H
#define PTXFOLD_OPTIMIZE_OPTIMIZE_H

#include "Support/LoopAnalyses.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class Module;

namespace ptxfold {

/// Replaces each loop that only counts a word's set bits with llvm.ctpop.
bool replaceBitCountLoops(const LoopAnalyses &Analyses);

/// Replaces inline assembly of an emulated SIMD video instruction with
/// arithmetic on the whole word.
bool expandVideoInstructions(Function &F);

/// Sums signed array indices in the pointer's width, around a loop's counter.
bool widenSignedIndices(Function &F, const LoopInfo &LI);

/// Loads the fields of an aligned struct together if branches would part them.
bool joinFieldLoads(Function &F);

/// Moves a load of a phi into its predecessors, if they differ in state space.
bool splitMergedLoads(Function &F);

/// Asks LLVM's unroller for more copies of long loops that only wait for loads.
bool deepenLoadLoops(const LoopAnalyses &Analyses);

/// Marks libdevice's functions as pure, and folds exact powers. Calls
/// \p EliminateCommon on each function that calls one of them twice.
bool shareMathCalls(Module &M, function_ref<void(Function &)> EliminateCommon);

/// Inlines the calls that alone keep a local variable in memory, and then calls
/// \p Promote on the caller.
bool inlineBorrowers(Module &M, function_ref<void(Function &)> Promote);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_OPTIMIZE_OPTIMIZE_H
