//===- LocalArrays.h - What keeps an array out of registers ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Registers cannot be indexed. An array can live in them only if every address
// in it is a constant, or becomes one when loops are unrolled in full.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ANALYSIS_LOCALARRAYS_H
#define PTXFOLD_ANALYSIS_LOCALARRAYS_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class AllocaInst;
class Instruction;
class Loop;
class LoopInfo;
class ScalarEvolution;

namespace ptxfold {

/// The later in this list, the more it takes to remove.
enum class Obstacle {
  None,
  Loops,
  VariableIndex,
  UnboundedLoop,
  Volatile,
  Escapes
};

struct ArrayUses {
  ArrayUses(AllocaInst &Array, const LoopInfo &LI, ScalarEvolution &SE);

  Obstacle Worst = Obstacle::None;
  /// A use that meets it.
  const Instruction *Culprit = nullptr;
  /// The loops whose counters the addresses depend on.
  SmallSetVector<Loop *, 8> Loops;
  /// How many registers would hold the array.
  uint64_t Registers = 0;
};

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ANALYSIS_LOCALARRAYS_H
