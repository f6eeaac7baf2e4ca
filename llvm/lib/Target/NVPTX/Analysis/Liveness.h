//===- Liveness.h - Which instructions are needed -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ANALYSIS_LIVENESS_H
#define PTXFOLD_ANALYSIS_LIVENESS_H

namespace llvm {
class Function;

namespace ptxfold {

/// Deletes what no side effect or branch depends on, cycles of phis included.
void deleteDeadCode(Function &F);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ANALYSIS_LIVENESS_H
