//===- LoopBody.h - The size and the loads of a loop ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ANALYSIS_LOOPBODY_H
#define PTXFOLD_ANALYSIS_LOOPBODY_H

namespace llvm {
class Instruction;
class Loop;

namespace ptxfold {

/// Whether \p I becomes a PTX instruction of its own.
bool takesInstruction(const Instruction &I);

/// Whether \p I is a load that may read global memory.
bool isSlowLoad(const Instruction &I);

/// A loop's body, before its addresses are planned.
struct LoopBody {
  explicit LoopBody(const Loop &L);

  unsigned Size = 0;
  /// The part of Size that no planning of addresses removes.
  unsigned Work = 0;
  /// The most slow loads with no store between them. These can be in flight
  /// together, each with a register of its own.
  unsigned MostWaiting = 0;
  /// Whether a load could start before the previous iteration has ended.
  bool LoadsOverlap = false;
  bool UsesWideAddresses = false, IndexesLocalArray = false;
};

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ANALYSIS_LOOPBODY_H
