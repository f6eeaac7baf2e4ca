//===- Remarks.h - What was folded, and why not ---------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The remarks of `-Rpass=ptxfold` and `-Rpass-missed=ptxfold`. Each is named
// after its rule, and each missed one suggests a fix.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ADDRESSING_REMARKS_H
#define PTXFOLD_ADDRESSING_REMARKS_H

#include "Addressing/Chooser.h"

namespace llvm {
class OptimizationRemarkEmitter;

namespace ptxfold {

/// The name of the remark for \p How.
StringRef nameOf(Strategy How);

/// Call before the rewrite.
void remarkOn(const Address &A, const Choice &C,
              OptimizationRemarkEmitter &Emitter);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ADDRESSING_REMARKS_H
