//===- Vectorize.h - Passes that join neighboring accesses ------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each is described in its own file, and returns whether it changed anything.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_VECTORIZE_VECTORIZE_H
#define PTXFOLD_VECTORIZE_VECTORIZE_H

#include "Support/LoopAnalyses.h"

namespace llvm {
class Instruction;
class TargetIRAnalysis;

namespace ptxfold {

bool alignLocalArrays(Function &F);
bool vectorizeAccesses(Function &F, const LoopAnalyses &Analyses,
                       const TargetIRAnalysis &TransformInfo);
bool widenLoads(Function &F);

/// Whether the load or store \p Access is a constant offset from a base that
/// the vectorizer cannot look into. TransformInfo lets it touch no other.
bool hasOpaqueBase(const Instruction &Access);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_VECTORIZE_VECTORIZE_H
