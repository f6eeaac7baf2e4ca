//===- Copying.h - What the passes that copy a loop share -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Unswitching and guarded unrolling both put a copy of a loop's body beside the
// loop, and choose between the two ahead of it.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LOOPS_COPYING_H
#define PTXFOLD_LOOPS_COPYING_H

#include "Support/LoopAnalyses.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace llvm {
class Loop;

namespace ptxfold {

/// Whether \p L is innermost, is entered by one branch and left by its latch,
/// and stays right if the threads of a warp run different copies of it.
bool mayCopy(const Loop &L);

/// Gives \p L an empty preheader and an exit block of its own, through whose
/// phis all its results pass. Returns the block before the preheader.
BasicBlock *prepareToCopy(Loop &L, const LoopAnalyses &Analyses);

/// What \p Map holds for \p V, or else \p V.
Value *copyOf(Value *V, const ValueToValueMapTy &Map);

/// Joins each of \p Blocks but the first to its predecessor, if no choice lies
/// between them. This leaves the dominator tree stale.
void mergeBlocks(ArrayRef<BasicBlock *> Blocks, LoopInfo &LI);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_LOOPS_COPYING_H
