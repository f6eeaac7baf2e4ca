//===- LegacyPasses.h - The passes, for code generation -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_PASSES_LEGACYPASSES_H
#define PTXFOLD_PASSES_LEGACYPASSES_H

#include "Passes/PassTable.h"
#include <memory>

namespace llvm {
class Pass;

namespace ptxfold {

/// Makes the name of every pass known to the legacy pass manager.
void registerLegacyPasses();

Pass *createLegacyPass(PTXPass Kind, std::shared_ptr<PassContext> Context);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_PASSES_LEGACYPASSES_H
