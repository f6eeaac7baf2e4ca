//===- MachineModel.h - Assumptions about ptxas and the GPU ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MachineModel.def gives each value with its meaning and its evidence. See also
// docs/machine-model.md.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_MACHINEMODEL_H
#define PTXFOLD_SUPPORT_MACHINEMODEL_H

#include <cstdint>

namespace llvm {
class TargetMachine;

namespace ptxfold {

struct MachineModel {
#define PTXFOLD_ASSUME(Type, Name, Value) Type Name = Value;
#include "Support/MachineModel.def"

  /// The model for a pass that runs without a target.
  static const MachineModel &generic();
  /// \p SM is 90 for sm_90 and sm_90a.
  static const MachineModel &get(unsigned SM);
  static const MachineModel &get(const TargetMachine &TM);

  /// Whether a machine instruction that accesses \p AS can hold \p Offset.
  bool isFreeOffset(int64_t Offset, unsigned AS) const;

  /// Prints every value if -ptxfold-print-machine-model is given.
  void printIfRequested() const;
};

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_SUPPORT_MACHINEMODEL_H
