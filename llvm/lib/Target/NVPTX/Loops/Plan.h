//===- Plan.h - What is to become of one loop -------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LOOPS_PLAN_H
#define PTXFOLD_LOOPS_PLAN_H

#include "Analysis/Inductions.h"
#include "Loops/Guards.h"
#include "Support/LoopAnalyses.h"

namespace llvm {
class BranchInst;

namespace ptxfold {

/// The attribute from which LLVM's unroller takes those of its remainder.
constexpr StringLiteral RemainderRequest =
    "llvm.loop.unroll.followup_remainder";

struct LoopPlan {
  /// How the copies are made, and what guards them.
  enum MethodKind : uint8_t {
    AsWritten,
    /// There is a copy for each trip, and no loop.
    InFull,
    /// LLVM's unroller is asked for the copies.
    ByUnroller,
    /// The trips are counted before the loop.
    Counted,
    /// A test of the counter shows that enough trips are left.
    Guarded,
    /// Behind such tests, Copies trips run once, then half as many, and so on.
    Halved,
    /// There is a version for each value of Option's condition.
    Unswitched,
    /// The copies are in faster versions, behind tests of Touched and Wide.
    Versioned
  };

  MethodKind Method = AsWritten;
  unsigned Copies = 1;
  /// Whether the trips that are left over are copied too, or stay a loop. For a
  /// loop that is left as written, this is about those that LLVM's unroller
  /// leaves.
  bool CopiesRemainder = false;
  /// Whether the loop that holds the copies is marked, so that ptxas makes no
  /// more.
  bool StopsPtxas = false;

  BranchInst *Option = nullptr;
  std::optional<Footprint> Touched;
  SmallVector<WideStream> Wide;
};

/// Emits an Unswitched plan. Returns the new loop, in which the condition is
/// false.
Loop *unswitch(Loop &L, const LoopPlan &Plan, const LoopAnalyses &Analyses);

/// Whether \p Test can guard copies.
bool canGuardCopies(const ExitTest &Test);

/// Emits a Guarded or a Halved plan.
void unrollBehindGuard(Loop &L, const LoopPlan &Plan,
                       const LoopAnalyses &Analyses);

/// Emits a Versioned plan.
void addVersions(Loop &L, const LoopPlan &Plan, const LoopAnalyses &Analyses);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_LOOPS_PLAN_H
