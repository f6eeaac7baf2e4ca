//===- AddressMatcher.h - Pointer to [base+imm] ---------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The matcher behind the address operand of every memory instruction.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LOWERING_ADDRESSMATCHER_H
#define PTXFOLD_LOWERING_ADDRESSMATCHER_H

#include "llvm/CodeGen/SelectionDAGNodes.h"

namespace llvm::ptxfold {

struct AddressOperands {
  /// A value of 32 or 64 bits, a target symbol or a target frame index.
  SDValue Base;
  /// A 32-bit target constant.
  SDValue Offset;
};

/// Splits \p Pointer, which addresses the space \p AS. Never fails: at worst
/// the pointer is the base.
AddressOperands matchAddress(SelectionDAG &DAG, SDValue Pointer, unsigned AS);

} // namespace llvm::ptxfold

#endif // PTXFOLD_LOWERING_ADDRESSMATCHER_H
