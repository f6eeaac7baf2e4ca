//===- ChangeRemarks.h - Which passes changed the code --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Under -pass-remarks-analysis=change-info, each optional pass that changes a
// function or a module makes a remark that has the pass's name. The program
// generator counts these, to show that it reaches every pass.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_CHANGEREMARKS_H
#define PTXFOLD_SUPPORT_CHANGEREMARKS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
class MachineFunction;
class Module;

namespace ptxfold {

constexpr char ChangeRemarkKind[] = "change-info";

/// These return what \p Run does, which is whether it may have changed
/// anything. They make a remark only if it did.
bool remarkIfChanged(StringRef Pass, Module &M, function_ref<bool()> Run);
bool remarkIfChanged(StringRef Pass, Function &F, function_ref<bool()> Run);
bool remarkIfChanged(StringRef Pass, MachineFunction &MF,
                     function_ref<bool()> Run);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_SUPPORT_CHANGEREMARKS_H
