//===- FinishSelection.h - What is simpler after the DAG ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_MACHINE_FINISHSELECTION_H
#define PTXFOLD_MACHINE_FINISHSELECTION_H

namespace llvm {
class MachineFunction;

namespace ptxfold {

/// Folds constants into the operands that take an immediate, and ends every
/// block that control never leaves with `exit`.
void finishSelection(MachineFunction &MF);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_MACHINE_FINISHSELECTION_H
