//===- DataFlow.h - Sets of registers in machine SSA ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Both searches use a worklist, so they take linear time and no stack, however
// long a chain of instructions is.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_MACHINE_DATAFLOW_H
#define PTXFOLD_MACHINE_DATAFLOW_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/CodeGen/Register.h"

namespace llvm {
class MachineFunction;
class MachineInstr;
class MachineOperand;

namespace ptxfold {

using RegisterSet = DenseSet<Register>;

/// Whether \p MI is a copy, a phi or a select, whose result is one of its
/// operands.
bool forwardsOperand(const MachineInstr &MI);

/// Whether the low 16 bits of \p MI's first result are those of an operand.
bool keepsLowBits(const MachineInstr &MI);

/// Whether \p MI reads or makes floating-point numbers.
bool computesWithFloats(const MachineInstr &MI);

/// Whether \p MI is the instruction of an intrinsic, or inline assembly, whose
/// name or text contains \p Word.
bool mentions(const MachineInstr &MI, StringRef Word);

/// Whether \p MI reads the 16-bit halves of a word.
bool readsHalves(const MachineInstr &MI);

/// The registers and literals that \p MI computes with, or that it stores.
SmallVector<const MachineOperand *, 4> inputsOf(const MachineInstr &MI);

bool usesAnyOf(const MachineInstr &MI, const RegisterSet &Registers);
bool definesAnyOf(const MachineInstr &MI, const RegisterSet &Registers);

/// The smallest set that contains the results of every instruction that
/// \p Qualifies accepts. \p Qualifies is given the set so far, and must be
/// monotonic in it.
RegisterSet findResults(
    const MachineFunction &MF,
    function_ref<bool(const MachineInstr &, const RegisterSet &)> Qualifies);

/// The registers that reach a use that \p IsSink accepts, either directly or
/// through instructions that \p PassesThrough accepts.
RegisterSet findSources(const MachineFunction &MF,
                        function_ref<bool(const MachineOperand &)> IsSink,
                        function_ref<bool(const MachineInstr &)> PassesThrough);

/// Adds the registers that reach \p Registers through instructions that
/// \p PassesThrough accepts.
void addSources(const MachineFunction &MF, RegisterSet &Registers,
                function_ref<bool(const MachineInstr &)> PassesThrough);

/// The instructions of \p MF that have one of \p Opcodes.
SmallVector<MachineInstr *> instructionsWith(MachineFunction &MF,
                                             ArrayRef<unsigned> Opcodes);
SmallVector<MachineInstr *>
instructionsWhere(MachineFunction &MF,
                  function_ref<bool(const MachineInstr &)> Test);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_MACHINE_DATAFLOW_H
