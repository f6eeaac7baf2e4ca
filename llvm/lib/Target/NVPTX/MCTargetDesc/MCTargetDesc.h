//===- MCTargetDesc.h - Opcodes, register classes, MC parts ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_MCTARGETDESC_MCTARGETDESC_H
#define PTXFOLD_MCTARGETDESC_MCTARGETDESC_H

#include "llvm/MC/MCInstrDesc.h"

namespace llvm {
class Target;

namespace PTX {
enum OperandType {
  OPERAND_SOURCE = MCOI::OPERAND_FIRST_TARGET,
  OPERAND_ADDRESS
};

/// The bits of TSFlags; see Instructions/Formats.td.
enum InstrFlags { ReadsHalves = 1, FloatFormatShift = 1 };
enum class FloatFormat : uint8_t { None, F16, BF16, F32, F64 };
} // namespace PTX

namespace ptxfold {
/// Replaces those MC parts of \p T that know opcodes or print directives.
/// Stock's MCAsmInfo stays.
void registerMCParts(Target &T);
} // namespace ptxfold
} // namespace llvm

#define GET_REGINFO_ENUM
#include "PTXGenRegisterInfo.inc"

#define GET_INSTRINFO_ENUM
#include "PTXGenInstrInfo.inc"

#endif // PTXFOLD_MCTARGETDESC_MCTARGETDESC_H
