//===- Pipeline.h - The order of all passes -------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_PASSES_PIPELINE_H
#define PTXFOLD_PASSES_PIPELINE_H

#include "Passes/PassContext.h"
#include "llvm/CodeGen/TargetPassConfig.h"

namespace llvm {
class PassBuilder;

namespace ptxfold {

void addToMiddleEnd(PassBuilder &Builder,
                    const std::shared_ptr<PassContext> &Context);

/// The passes of `opt -passes=ptxfold-addresses`, which run ahead of any back
/// end.
void addStandalonePlanner(FunctionPassManager &Passes);

/// \p StartsFromIR is false where llc only runs single machine passes.
TargetPassConfig *createPipeline(TargetMachine &TM, legacy::PassManagerBase &PM,
                                 std::shared_ptr<PassContext> Context,
                                 bool StartsFromIR);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_PASSES_PIPELINE_H
