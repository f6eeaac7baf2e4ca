//===- Offsets.h - What an address operand can hold -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This is the limit of the PTX language. MachineModel::isFreeOffset has the
// narrower limit of the machine's instructions.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_OFFSETS_H
#define PTXFOLD_SUPPORT_OFFSETS_H

#include "llvm/Support/MathExtras.h"

namespace llvm::ptxfold {

/// Whether PTX can spell [base+Offset].
inline bool isLegalOffset(int64_t Offset) { return isInt<32>(Offset); }

} // namespace llvm::ptxfold

#endif // PTXFOLD_SUPPORT_OFFSETS_H
