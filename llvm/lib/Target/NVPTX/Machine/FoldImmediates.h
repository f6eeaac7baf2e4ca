//===- FoldImmediates.h - Constants become immediates ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_MACHINE_FOLDIMMEDIATES_H
#define PTXFOLD_MACHINE_FOLDIMMEDIATES_H

namespace llvm {
class MachineFunction;
class MachineOperand;

namespace ptxfold {

/// Whether \p Use may be either a register or an immediate.
bool takesImmediate(const MachineOperand &Use);

/// Folds constants into the operands that take an immediate.
void foldImmediates(MachineFunction &MF);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_MACHINE_FOLDIMMEDIATES_H
