//===- LateConstants.h - Values that ptxas may find constant --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxas unrolls loops, moves local variables into registers and reads launch
// bounds. A value that is variable in the PTX can therefore become a constant,
// and complete a pattern that ptxas miscompiles.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_WORKAROUNDS_LATECONSTANTS_H
#define PTXFOLD_WORKAROUNDS_LATECONSTANTS_H

#include "Machine/DataFlow.h"

namespace llvm::ptxfold {

/// Whether \p MI accesses memory that ptxas may replace with registers.
bool mayAccessStack(const MachineInstr &MI);

/// The registers that ptxas may find to be constant, or to have a constant
/// half, on some path or in some iteration. The set is an overestimate.
RegisterSet findLateConstants(const MachineFunction &MF);

} // namespace llvm::ptxfold

#endif // PTXFOLD_WORKAROUNDS_LATECONSTANTS_H
