//===- TransformInfo.h - TTI for code generation --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TRANSFORMINFO_H
#define PTXFOLD_TRANSFORMINFO_H

#include "llvm/Analysis/TargetTransformInfo.h"

namespace llvm::ptxfold {
class PTXTargetMachine;

/// Answers queries from PTXFold's lowering, except those about divergence,
/// which go to \p Stock.
TargetTransformInfo createCodeGenTransformInfo(const PTXTargetMachine &TM,
                                               const Function &F,
                                               TargetTransformInfo Stock);

} // namespace llvm::ptxfold

#endif // PTXFOLD_TRANSFORMINFO_H
