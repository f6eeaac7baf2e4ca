//===- LateConstants.h - Values that ptxas may find constant --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxas unrolls loops, moves local variables into registers and reads launch
// bounds. So it can find a constant, and with it a shape that it miscompiles,
// where the PTX has a variable.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_WORKAROUNDS_LATECONSTANTS_H
#define PTXFOLD_WORKAROUNDS_LATECONSTANTS_H

#include "Machine/DataFlow.h"

namespace llvm::ptxfold {

/// Whether \p MI accesses memory that ptxas may replace with registers.
bool mayAccessStack(const MachineInstr &MI);

/// The registers that ptxas may find to be constant, or to have a constant
/// half, on some path or in some iteration. The set errs on the large side.
RegisterSet findLateConstants(const MachineFunction &MF);

} // namespace llvm::ptxfold

#endif // PTXFOLD_WORKAROUNDS_LATECONSTANTS_H
