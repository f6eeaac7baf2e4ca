//===- Chooser.h - Choose a plan for each loop ------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Nothing here changes the IR.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LOOPS_CHOOSER_H
#define PTXFOLD_LOOPS_CHOOSER_H

#include "Analysis/LoopSummary.h"
#include "Analysis/RegisterPressure.h"
#include "Loops/Loops.h"
#include "Loops/Plan.h"
#include "llvm/ADT/SetVector.h"

namespace llvm::ptxfold {

/// Serves one function at one stage.
class LoopChooser {
public:
  LoopChooser(LoopStage Stage, Function &F, const LoopAnalyses &Analyses,
              const MachineModel &Model, const LoopOptions &Options);

  /// \p Versions is the number of versions that share the budget of the loop
  /// that \p S was copied from.
  LoopPlan choose(const LoopSummary &S, unsigned Versions);

  bool isUnrolledInFull(const Loop &L) const {
    return UnrolledInFull.contains(&L);
  }

private:
  void choosePromotedArrays();
  LoopPlan beforeUnroller(const LoopSummary &S, unsigned Versions);
  LoopPlan afterUnroller(const LoopSummary &S);
  LoopPlan forOverlap(const LoopSummary &S);
  unsigned copiesOfLongSum(const LoopSummary &S);
  unsigned copiesThatFit(const LoopSummary &S);

  LoopStage Stage;
  Function &F;
  const LoopAnalyses &Analyses;
  const MachineModel &Model;
  const LoopOptions &Options;
  /// The loops that promoted arrays need, with the trips that were budgeted.
  DenseMap<const Loop *, unsigned> UnrolledInFull;
  unsigned AddedLoops = 0;
  /// That of the function when it was first needed.
  std::optional<RegisterPressure> Pressure;
};

} // namespace llvm::ptxfold

#endif // PTXFOLD_LOOPS_CHOOSER_H
