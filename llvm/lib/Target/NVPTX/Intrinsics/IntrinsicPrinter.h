//===- IntrinsicPrinter.h - NVVM intrinsics as PTX text -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Prints the instructions that selectIntrinsic builds.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_INTRINSICS_INTRINSICPRINTER_H
#define PTXFOLD_INTRINSICS_INTRINSICPRINTER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace llvm {
class MCInst;

namespace ptxfold {

/// Prints \p Inst, with no leading tab or final newline. Both callbacks take an
/// operand's number; \p PrintAddress prints `base+offset` from that operand and
/// the next, without brackets.
void printIntrinsic(const MCInst &Inst, raw_ostream &OS,
                    function_ref<void(unsigned)> PrintOperand,
                    function_ref<void(unsigned)> PrintAddress);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_INTRINSICS_INTRINSICPRINTER_H
