//===- NewPasses.h - The IR passes, for opt and clang ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_PASSES_NEWPASSES_H
#define PTXFOLD_PASSES_NEWPASSES_H

#include "Passes/PassTable.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class PassBuilder;

namespace ptxfold {

/// Makes the name of every IR pass known to \p Builder.
void registerPassNames(PassBuilder &Builder,
                       const std::shared_ptr<PassContext> &Context);

/// Returns false, and adds nothing, if the pass runs on another unit of IR.
bool addNewPass(ModulePassManager &Passes, PTXPass Kind,
                const std::shared_ptr<PassContext> &Context);
bool addNewPass(FunctionPassManager &Passes, PTXPass Kind,
                const std::shared_ptr<PassContext> &Context);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_PASSES_NEWPASSES_H
