//===- CodeMotion.h - Passes that move instructions -------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each is described in its own file, and returns whether it changed anything.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_CODEMOTION_CODEMOTION_H
#define PTXFOLD_CODEMOTION_CODEMOTION_H

namespace llvm {
class Function;
class Instruction;

namespace ptxfold {

struct MachineModel;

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

#endif // PTXFOLD_CODEMOTION_CODEMOTION_H
