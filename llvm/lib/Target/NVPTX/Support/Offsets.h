//===- Offsets.h - What an address operand can hold -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The one table behind the planner, the DAG matcher and isLegalAddressingMode.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_OFFSETS_H
#define PTXFOLD_SUPPORT_OFFSETS_H

#include "Support/AddressSpaces.h"
#include "llvm/Support/MathExtras.h"

namespace llvm::ptxfold {

/// Whether PTX can spell [base+Offset].
inline bool isLegalOffset(int64_t Offset) { return isInt<32>(Offset); }

/// Whether the machine instruction holds \p Offset too. Beyond that, ptxas
/// spends an add on every access.
inline bool isFreeOffset(int64_t Offset, unsigned AS) {
  bool InConstantBank = AS == Space::Const || AS == Space::Param;
  return isIntN(InConstantBank ? 16 : 24, Offset);
}

} // namespace llvm::ptxfold

#endif // PTXFOLD_SUPPORT_OFFSETS_H
