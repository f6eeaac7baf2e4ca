//===- LimitUnrolling.cpp - Keep ptxas from unrolling a loop --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The few instructions that the planner saves can bring a loop under the size
// limit of ptxas, which then makes about eight copies of it. With many loads,
// the copies can double the registers that a thread needs. Such a loop is
// marked:
//
//   for (i = 0; i < n; ++i)    =>    #pragma nounroll
//     body                           for (i = 0; i < n; ++i)
//                                      body
//
// The loop must be one that ptxas would consider, and index no local array. One
// with a constant trip count is never marked.
//
//===----------------------------------------------------------------------===//

#include "Analysis/LoopBody.h"
#include "Analysis/UnrollPrediction.h"
#include "Loops/Unrolling.h"
#include "Support/MachineModel.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace llvm::ptxfold;

static cl::opt<bool> KeepUnrolling(
    "ptxfold-keep-unrolling", cl::init(true),
    cl::desc("Choose the unroll factor of some loops, in place of ptxas"));

bool ptxfold::mayChooseUnrollFactors() { return KeepUnrolling; }

static void keepUnrollingAsWritten(Loop &L, const MachineModel &Model) {
  std::optional<InductionVariable> Counter = unrollableCounter(L);
  if (!KeepUnrolling || !Counter || hasKnownTripCount(L, *Counter))
    return;
  LoopBody B(L);
  // Unrolling may bring the array into registers.
  if (B.IndexesLocalArray)
    return;
  // Past the limit as it is written, but the planner could bring it under.
  bool Borderline =
      B.Size + Model.SlowLoadSize * B.MostWaiting > Model.MaxSizeAsWritten &&
      B.Work <= Model.MaxUnrolledSizeWithKnownCount;
  if (Borderline)
    L.setLoopAlreadyUnrolled();
}

bool ptxfold::limitUnrolling(const LoopInfo &LI, const MachineModel &Model) {
  for (Loop *L : LI.getLoopsInPreorder())
    keepUnrollingAsWritten(*L, Model);
  return !LI.empty();
}
