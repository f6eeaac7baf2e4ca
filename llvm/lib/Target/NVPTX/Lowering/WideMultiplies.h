//===- WideMultiplies.h - Choosing mul.wide -------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LOWERING_WIDEMULTIPLIES_H
#define PTXFOLD_LOWERING_WIDEMULTIPLIES_H

namespace llvm {
class SelectionDAG;

namespace ptxfold {

/// Runs after the last combine, which would not see through the result.
void formWideMultiplies(SelectionDAG &DAG);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_LOWERING_WIDEMULTIPLIES_H
