//===- UnrollPrediction.h - Which loops ptxas will unroll -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxas unrolls small counted loops. In the copies it turns the constant
// increments of a pointer into immediate offsets, but it repeats any
// multiplication of an index. The cheapest address therefore depends on whether
// it will unroll. A wrong prediction affects only the quality of the code.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ANALYSIS_UNROLLPREDICTION_H
#define PTXFOLD_ANALYSIS_UNROLLPREDICTION_H

#include "Analysis/Inductions.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class Instruction;

namespace ptxfold {

struct MachineModel;

/// The counter of \p L, if ptxas would consider unrolling it: \p L is
/// innermost, with a constant step and an invariant bound.
std::optional<InductionVariable> unrollableCounter(const Loop &L);

bool hasKnownTripCount(const Loop &L, const InductionVariable &Counter);

/// \p Remains tells which instructions will be left in the loop.
bool ptxasWillUnroll(const Loop &L, const MachineModel &Model,
                     function_ref<bool(const Instruction &)> Remains);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ANALYSIS_UNROLLPREDICTION_H
