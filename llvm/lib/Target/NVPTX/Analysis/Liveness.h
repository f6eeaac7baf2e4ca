//===- Liveness.h - Which instructions are needed -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ANALYSIS_LIVENESS_H
#define PTXFOLD_ANALYSIS_LIVENESS_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Function;
class Instruction;
class Use;
class Value;

namespace ptxfold {

/// Whether \p I is needed even if nothing uses its result.
bool isLiveRoot(const Instruction &I);

/// The instructions among \p Roots, and those that they depend on through uses
/// for which \p Follows holds.
DenseSet<const Value *>
findLiveInstructions(SmallVector<const Value *> Roots,
                     function_ref<bool(const Use &)> Follows);

/// Deletes what no side effect or branch depends on, cycles of phis included.
void deleteDeadCode(Function &F);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ANALYSIS_LIVENESS_H
