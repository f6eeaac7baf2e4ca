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
class Instruction;
class Module;

namespace ptxfold {

struct MachineModel;

/// Replaces each loop that only counts a word's set bits with llvm.ctpop.
bool replaceBitCountLoops(const LoopAnalyses &Analyses);

/// Replaces inline assembly of an emulated SIMD video instruction with
/// arithmetic on the whole word.
bool expandVideoInstructions(Function &F);

/// Rewrites a few patterns of arithmetic in forms that ptxas does better.
bool combineArithmetic(Function &F, const LoopInfo &LI);

/// Replaces each branch that chooses several constants with selects.
bool selectConstants(Function &F);

/// Sums signed array indices in the pointer's width, around a loop's counter.
bool widenSignedIndices(Function &F, const LoopInfo &LI);

/// Addresses an access as a constant distance from an earlier one, where LLVM
/// would drop the flags that prove the distance.
bool linkNeighbors(Function &F, const LoopAnalyses &Analyses);

/// Loads the fields of an aligned struct together if branches would part them.
bool joinFieldLoads(Function &F);

/// Gives each state space its own load, where a phi or a select merged them.
bool splitMergedLoads(Function &F);

/// Marks libdevice's functions as pure, folds exact powers, and pairs sines
/// with cosines. Calls \p EliminateCommon on each function that has several
/// calls.
bool shareMathCalls(Module &M, bool PairCalls,
                    function_ref<void(Function &)> EliminateCommon);

/// Inlines the calls that keep a variable in memory, or hide code from a
/// kernel, and then calls \p Simplify on the caller.
bool inlineLeftoverCalls(Module &M, const MachineModel &Model, bool IntoKernels,
                         function_ref<void(Function &)> Simplify);

/// Reuses a division or root that an earlier branch on the same condition made.
bool shareGuardedRepeats(Function &F);

/// Moves each read of the block's size ahead of that of the block's index.
bool readBlockSizesFirst(Function &F);

/// Moves arithmetic back to the block of its inputs, if that saves registers.
bool hoistSunkCode(Function &F, const MachineModel &Model);

/// Between these two, passes may move products and change blocks.
bool noteFusion(Function &F);
bool restoreFusion(Function &F);
/// Whether \p I was noted as a product that may fuse into a sum.
bool isFusedProduct(const Instruction &I);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_OPTIMIZE_OPTIMIZE_H
