//===- MachineModel.h - Assumptions about ptxas and the GPU ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MachineModel.def gives each value with its meaning and its evidence. See also
// docs/internals/machine-model.md.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_MACHINEMODEL_H
#define PTXFOLD_SUPPORT_MACHINEMODEL_H

#include "PTXFold/GPUs.h"
#include <cstdint>

namespace llvm {
class TargetMachine;

namespace ptxfold {

struct MachineModel {
  /// A pass that runs without a target assumes sm_90.
  GPULimits GPU = GPULimits::of(90);

#define PTXFOLD_ASSUME(Type, Name, Value) Type Name = Value;
#include "Support/MachineModel.def"

  static MachineModel get(const TargetMachine &TM);

  /// Whether a machine instruction that accesses \p AS can hold \p Offset.
  bool isFreeOffset(int64_t Offset, unsigned AS) const;

  /// Prints every value if -ptxfold-print-machine-model is given.
  void printIfRequested() const;
};

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_SUPPORT_MACHINEMODEL_H
