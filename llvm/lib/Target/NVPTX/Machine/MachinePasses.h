//===- MachinePasses.h - Passes on machine instructions ---------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each is described in its own file.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_MACHINE_MACHINEPASSES_H
#define PTXFOLD_MACHINE_MACHINEPASSES_H

namespace llvm {
class MachineFunction;
class MachineOperand;

namespace ptxfold {

/// Whether \p Use may be either a register or an immediate.
bool takesImmediate(const MachineOperand &Use);

void foldImmediates(MachineFunction &MF);
bool repeatScalings(MachineFunction &MF);
bool repeatPointerStarts(MachineFunction &MF);
bool joinSumAddresses(MachineFunction &MF);
bool preserveNaNBits(MachineFunction &MF);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_MACHINE_MACHINEPASSES_H
