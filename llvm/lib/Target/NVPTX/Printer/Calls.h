//===- Calls.h - The text of a call ---------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_PRINTER_CALLS_H
#define PTXFOLD_PRINTER_CALLS_H

#include "Machine/FunctionInfo.h"
#include "Support/SubtargetDesc.h"

namespace llvm::ptxfold {

/// Opens the scope that declares the call's parameters.
void printCallBegin(const CallSite &Site, raw_ostream &OS);

/// \p Callee is a symbol or a register.
void printCall(const CallSite &Site, StringRef Callee,
               const SubtargetDesc &Target, raw_ostream &OS);

} // namespace llvm::ptxfold

#endif // PTXFOLD_PRINTER_CALLS_H
