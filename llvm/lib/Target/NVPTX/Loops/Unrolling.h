//===- Unrolling.h - Passes that choose unroll factors --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A small counted loop is unrolled here, or marked so that ptxas leaves it, or
// left to ptxas. Analysis/UnrollPrediction.h predicts what ptxas then does.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LOOPS_UNROLLING_H
#define PTXFOLD_LOOPS_UNROLLING_H

#include "Support/LoopAnalyses.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/InstructionCost.h"

namespace llvm {
class Instruction;
class Loop;

namespace ptxfold {

struct MachineModel;

/// False if the user leaves all unrolling to ptxas.
bool mayChooseUnrollFactors();

/// The size up to which LLVM's unroller should make copies of \p L, if it
/// unrolls in full up to \p FullThreshold.
unsigned partialUnrollThreshold(
    const Loop &L, ScalarEvolution &SE, unsigned FullThreshold,
    const MachineModel &Model,
    function_ref<InstructionCost(const Instruction &)> SizeOf);

/// Unrolls loops like `for (i = first; i < n; i += step)` without counting
/// their trips.
bool unrollBehindGuards(Function &F, const LoopAnalyses &Analyses,
                        const MachineModel &Model);

/// Unrolls small loops like `for (i = lane; i < n; i += 32)`.
bool unrollStridedLoops(Function &F, const LoopAnalyses &Analyses,
                        const MachineModel &Model);

/// Rewrites exit tests so that ptxas can unroll loops of constant count.
bool exposeTripCounts(const LoopAnalyses &Analyses);

/// Marks large loops `nounroll`, where more copies would need more registers.
bool limitUnrolling(const LoopInfo &LI, const MachineModel &Model);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_LOOPS_UNROLLING_H
