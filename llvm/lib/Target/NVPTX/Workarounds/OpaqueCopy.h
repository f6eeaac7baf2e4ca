//===- OpaqueCopy.h - A copy that ptxas cannot see through ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxas deletes a `mov`, but it keeps a byte permutation that changes nothing,
// and forgets what it knew of the operand. That costs one machine instruction:
//
//   prmt.b32 %r2, %r1, 0, 0x3210;
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_WORKAROUNDS_OPAQUECOPY_H
#define PTXFOLD_WORKAROUNDS_OPAQUECOPY_H

#include "llvm/CodeGen/MachineBasicBlock.h"

namespace llvm::ptxfold {

/// Copies the integer \p Reg before \p At.
Register emitOpaqueCopy(Register Reg, MachineBasicBlock &MBB,
                        MachineBasicBlock::iterator At, const DebugLoc &DL);

/// The class of the register that could stand in for the immediate \p Op.
const TargetRegisterClass *immediateClass(const MachineOperand &Op);

bool isOpaqueCopy(const MachineInstr &MI);

/// Whether \p Op is a register of 16, 32 or 64 bits.
bool canBeOpaque(const MachineOperand &Op);

/// Makes the instruction of \p Use read an opaque copy instead. \p Use may be
/// an immediate of 32 or 64 bits, or an input of a phi.
void makeUseOpaque(MachineOperand &Use);

/// Makes all users of \p MI's integer results read opaque copies instead.
void makeResultOpaque(MachineInstr &MI);

} // namespace llvm::ptxfold

#endif // PTXFOLD_WORKAROUNDS_OPAQUECOPY_H
