//===- LateConstants.h - Values that ptxas may find constant --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxas unrolls loops, moves local variables into registers, reads launch
// bounds and learns from branches. A value that is variable in the PTX can
// therefore become a constant, an instruction can become a copy, and either can
// complete a pattern that ptxas miscompiles.
//
// Nothing here predicts which of these steps ptxas takes. Each answer is an
// overestimate, which ends only where ptxas's knowledge does: at an opaque
// copy, a call, and memory other than the stack.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_WORKAROUNDS_LATECONSTANTS_H
#define PTXFOLD_WORKAROUNDS_LATECONSTANTS_H

#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/DataFlow.h"

namespace llvm::ptxfold {

/// Whether \p MI accesses memory that ptxas may replace with registers.
bool mayAccessStack(const MachineInstr &MI);
bool storesToStack(const MachineInstr &MI);

/// Whether \p MI is integer arithmetic, perhaps in inline assembly, through
/// which ptxas may follow a value.
bool isTransparent(const MachineInstr &MI);

/// The nearby registers that reach both operands of \p MI, directly or through
/// instructions that \p PassesThrough accepts.
SmallVector<Register>
commonSources(const MachineInstr &MI,
              function_ref<bool(const MachineInstr &)> PassesThrough);

/// Whether \p MI subtracts two values that are computed from a common one.
bool mayCancel(const MachineInstr &MI);

/// Whether \p MI keeps the low bits of an operand, or would if a member of
/// \p Constants had the right value.
bool mayBecomeCopy(const MachineInstr &MI, const RegisterSet &Constants);

/// The results of the instructions that \p IsSeed accepts, and the registers
/// that may become copies of them.
RegisterSet findLateCopies(const MachineFunction &MF,
                           const RegisterSet &Constants,
                           function_ref<bool(const MachineInstr &)> IsSeed);

/// The registers that ptxas may find to be constant, or to have a constant
/// half, on some path or in some iteration. Floating-point arithmetic counts
/// only if \p ThroughFloats is set.
RegisterSet findLateConstants(const MachineFunction &MF,
                              bool ThroughFloats = true);

inline constexpr unsigned EqualTests[] = {PTX::SETP_eq_s16, PTX::SETP_eq_s32,
                                          PTX::SETP_eq_s64};
inline constexpr unsigned UnequalTests[] = {PTX::SETP_ne_s16, PTX::SETP_ne_s32,
                                            PTX::SETP_ne_s64};

/// The operands of equality tests that may decide a branch. \p IsBound, if
/// given, must accept the other operand.
RegisterSet
findTestedForEquality(const MachineFunction &MF,
                      function_ref<bool(const MachineOperand &)> IsBound = {});

/// Like findResults(), but if a store to the stack qualifies, so do its loads.
RegisterSet findResultsThroughStack(
    const MachineFunction &MF,
    function_ref<bool(const MachineInstr &, const RegisterSet &)> Qualifies);

/// The results of the instructions that \p IsSeed accepts, and all that
/// transparent instructions and the stack make of them. Nothing passes through
/// an instruction that \p Stops accepts.
RegisterSet findDerived(const MachineFunction &MF,
                        function_ref<bool(const MachineInstr &)> IsSeed,
                        function_ref<bool(const MachineInstr &)> Stops = {});

} // namespace llvm::ptxfold

#endif // PTXFOLD_WORKAROUNDS_LATECONSTANTS_H
