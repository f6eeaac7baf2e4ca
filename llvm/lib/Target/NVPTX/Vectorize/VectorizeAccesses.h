//===- VectorizeAccesses.h - Join neighbouring accesses -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's load and store vectorizer works out distances between addresses
// itself, and some of its rules are wrong where an index wraps. Here it is
// given only the distances that the decomposer proves. Accesses of one block
// whose polynomials differ by a constant are rewritten from one base, which it
// cannot look into:
//
//   load p[zext(x)]                     %b = strip.invariant.group(&p[zext(x)])
//   load p[zext(x +nuw 1)]        =>    load %b
//   load p[zext(x + 2)]                 load %b + 4
//                                       load p[zext(x + 2)]
//
// It may touch no other access. Alias analysis still sees through the base.
// When it is done, the accesses get their own addresses back, for the planner.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_VECTORIZE_VECTORIZEACCESSES_H
#define PTXFOLD_VECTORIZE_VECTORIZEACCESSES_H

#include "Support/LoopAnalyses.h"

namespace llvm {
class Instruction;
class TargetIRAnalysis;

namespace ptxfold {

/// Whether the load or store \p Access is a constant offset from a base that
/// the vectorizer cannot look into. TransformInfo lets it touch no other.
bool hasOpaqueBase(const Instruction &Access);

bool vectorizeAccesses(Function &F, const LoopAnalyses &Analyses,
                       const TargetIRAnalysis &TransformInfo);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_VECTORIZE_VECTORIZEACCESSES_H
