//===- TransformInfo.h - The target's answers to LLVM's passes ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One TargetTransformInfo serves the middle end and code generation. Most costs
// follow from TargetLowering. See also docs/internals/machine-model.md.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TRANSFORMINFO_H
#define PTXFOLD_TRANSFORMINFO_H

#include "llvm/Analysis/TargetTransformInfo.h"

namespace llvm {
class TargetMachine;

namespace ptxfold {
class PTXTargetMachine;

/// Which accesses LLVM's load and store vectorizer may touch. ptxfold-vectorize
/// marks those whose distances it has proved.
enum class MayVectorize : uint8_t { Any, Marked };

/// \p Stock supplies facts about NVVM's intrinsics, and no costs.
TargetTransformInfo createTransformInfo(const PTXTargetMachine &TM,
                                        const TargetMachine &Stock,
                                        const Function &F, MayVectorize Which);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_TRANSFORMINFO_H
