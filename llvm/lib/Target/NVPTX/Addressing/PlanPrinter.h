//===- PlanPrinter.h - The plan of a function, as text --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The output of -ptxfold-print-addresses. docs/internals/addressing.md explains
// it.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ADDRESSING_PLANPRINTER_H
#define PTXFOLD_ADDRESSING_PLANPRINTER_H

#include "Addressing/Chooser.h"

namespace llvm::ptxfold {

/// \p Chosen must have kept its candidates. Call before the rewrite.
void printPlan(const Function &F, ArrayRef<Address> Addresses,
               const Plan &Chosen, raw_ostream &OS);

} // namespace llvm::ptxfold

#endif // PTXFOLD_ADDRESSING_PLANPRINTER_H
