//===- Declarations.h - The text of variables and signatures --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_PRINTER_DECLARATIONS_H
#define PTXFOLD_PRINTER_DECLARATIONS_H

#include "Support/Signature.h"
#include "Support/SubtargetDesc.h"

namespace llvm {
class raw_ostream;

namespace ptxfold {

/// A whole declaration or definition, with its initializer.
void printVariable(const GlobalVariable &GV, const SubtargetDesc &Target,
                   raw_ostream &OS);

/// Everything before a function's body or its semicolon. \p Symbol is \p F or
/// an alias of it.
void printFunctionHead(const GlobalValue &Symbol, const Function &F,
                       const SubtargetDesc &Target, raw_ostream &OS);

/// `.param .b32 Name`, as a device function or a call declares it.
void printSlot(ParamSlot Slot, StringRef Name, raw_ostream &OS);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_PRINTER_DECLARATIONS_H
