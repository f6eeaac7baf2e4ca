//===- Copier.h - Copy the trips of a loop ----------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LOOPS_COPIER_H
#define PTXFOLD_LOOPS_COPIER_H

#include "Support/LoopAnalyses.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace llvm::ptxfold {

/// Gives \p L an empty preheader and an exit block of its own, through whose
/// phis all its results pass. Returns the block before the preheader.
BasicBlock *prepareToCopy(Loop &L, const LoopAnalyses &Analyses);

/// What \p Map holds for \p V, or else \p V.
Value *copyOf(Value *V, const ValueToValueMapTy &Map);

/// Writes trips of a loop that mayCopy() accepts one after another, without
/// their exit tests.
class TripCopier {
public:
  /// The trips go at the end of \p Top, which has no terminator. Each phi of
  /// the loop's header gets one in \p Top, which takes its start from \p From.
  TripCopier(const Loop &L, BasicBlock &From, BasicBlock &Top);

  void appendTrip();

  /// The latest copy of \p V.
  Value *copyOf(Value *V) const { return ptxfold::copyOf(V, Map); }

  /// The block in which the last trip ends.
  BasicBlock *end() const { return End; }

  /// Once end() branches back to the top, this makes a loop of the trips.
  Loop *closeLoop(LoopInfo &LI);

  /// Otherwise this adds the trips to the enclosing loop.
  void addTo(Loop &Home, LoopInfo &LI) const;

  /// \p After, which follows the trips, has become a predecessor of the loop's
  /// exit or of its preheader.
  void leaveFrom(BasicBlock &After) const;
  void resumeFrom(BasicBlock &After) const;

private:
  const Loop &L;
  BasicBlock *End;
  SmallVector<BasicBlock *> Blocks;
  SmallVector<PHINode *> Phis;
  /// The values of the header's phis for the next trip.
  SmallVector<WeakTrackingVH> State;
  ValueToValueMapTy Map;
};

/// Makes each phi of \p L's header start from a phi of its preheader, so that
/// copies can hand the remaining trips over. \p From leads to the preheader.
void allowResuming(const Loop &L, BasicBlock &From);

/// Has LLVM's utility make \p Copies of \p L. Unless that is the most trips
/// that it can have, they are counted first. Returns whether it succeeded.
bool unrollByCount(Loop &L, unsigned Copies, bool InFull, bool CopiesRemainder,
                   const LoopAnalyses &Analyses);

} // namespace llvm::ptxfold

#endif // PTXFOLD_LOOPS_COPIER_H
