//===- AddressPlanner.h - The address passes ------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The planner gives a function's memory accesses the cheapest bases that it can
// prove right, in four steps that are kept apart:
//
//   Decomposer  each address as a polynomial
//   Proofs      the facts that let arithmetic leave an extension
//   Chooser     a base for each, by the costs of CostModel
//   Rewriter    the only step that changes addresses
//
// It replaces separate-const-offset-from-gep, slsr and loop-reduce.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ADDRESSING_ADDRESSPLANNER_H
#define PTXFOLD_ADDRESSING_ADDRESSPLANNER_H

#include "Support/LoopAnalyses.h"

namespace llvm::ptxfold {

struct MachineModel;

bool planAddresses(Function &F, const LoopAnalyses &Analyses,
                   const MachineModel &Model);

// These run in the middle end, and save facts that LLVM would drop.

/// Sums signed array indices in the pointer's width, around a loop's counter.
bool widenSignedIndices(Function &F, const LoopInfo &LI);

/// Addresses an access as a constant distance from an earlier one, where LLVM
/// would drop the flags that prove the distance.
bool linkNeighbors(Function &F, const LoopAnalyses &Analyses);

} // namespace llvm::ptxfold

#endif // PTXFOLD_ADDRESSING_ADDRESSPLANNER_H
