//===- TransformInfo.h - What code generation's IR passes may ask ---------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TRANSFORMINFO_H
#define PTXFOLD_TRANSFORMINFO_H

#include "llvm/Analysis/TargetTransformInfo.h"

namespace llvm::ptxfold {
class PTXTargetMachine;

/// Answers from our own lowering, and from \p Stock about divergence.
TargetTransformInfo createCodeGenTransformInfo(const PTXTargetMachine &TM,
                                               const Function &F,
                                               TargetTransformInfo Stock);

} // namespace llvm::ptxfold

#endif // PTXFOLD_TRANSFORMINFO_H
