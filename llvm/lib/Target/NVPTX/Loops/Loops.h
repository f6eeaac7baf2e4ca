//===- Loops.h - Passes that change loops -----------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The loop planner owns every choice of versions and copies. It summarizes a
// loop (Analysis/LoopSummary.h), chooses one plan (Chooser.h), and emits it
// (Plan.h) with one copier (Copier.h). It does so at several stages, because
// LLVM's unroller and the inference of state spaces lie between them.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LOOPS_LOOPS_H
#define PTXFOLD_LOOPS_LOOPS_H

#include "Support/LoopAnalyses.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/InstructionCost.h"

namespace llvm {
class Instruction;
class Loop;

namespace ptxfold {

struct MachineModel;

enum class LoopStage : uint8_t {
  /// Unrolls in full the loops that alone keep an array in local memory.
  Arrays,
  /// Just before LLVM's unroller: makes versions for uniform conditions, and
  /// tells the unroller what to do.
  BeforeUnroller,
  /// Unrolls the loops that LLVM's unroller has left.
  AfterUnroller,
  /// Once state spaces are known: makes versions for pointers that do not
  /// overlap.
  Overlap
};

/// The plans that the user allows. Passes.def says what each means.
struct LoopOptions {
  bool WeighPromoted, Unswitch, Deepen, Streams, Uncounted, SplitRemainders,
      Strided, ReunrollSums, TestAlignment, TestWrap;
};

bool planLoops(LoopStage Stage, Function &F, const LoopAnalyses &Analyses,
               const MachineModel &Model, const LoopOptions &Options);

/// The planner's answer to LLVM's unroller: the size up to which it should make
/// copies of \p L, if it unrolls in full up to \p FullThreshold.
unsigned partialUnrollThreshold(
    const Loop &L, ScalarEvolution &SE, unsigned FullThreshold,
    const MachineModel &Model, const LoopOptions &Options,
    function_ref<InstructionCost(const Instruction &)> SizeOf);

// These passes copy nothing.

/// Replaces the last branch of a short `else if` chain with selects.
bool flattenBranches(const LoopAnalyses &Analyses, const MachineModel &Model);

/// Rewrites exit tests so that ptxas can unroll loops of constant count.
bool exposeTripCounts(const LoopAnalyses &Analyses);

/// Keeps the index of a tile in the form that ptxas unrolls well.
bool keepTileIndices(const LoopInfo &LI, const MachineModel &Model);

bool simplifyLoopCounters(Function &F, const LoopInfo &LI);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_LOOPS_LOOPS_H
