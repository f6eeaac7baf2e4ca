//===- Comparisons.h - Cheaper comparisons of 64 bits ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LOWERING_COMPARISONS_H
#define PTXFOLD_LOWERING_COMPARISONS_H

namespace llvm {
class SelectionDAG;

namespace ptxfold {

/// Runs after the last combine, which would join the comparisons again.
/// Leaves the nodes that it replaces without uses.
void simplifyComparisons(SelectionDAG &DAG);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_LOWERING_COMPARISONS_H
