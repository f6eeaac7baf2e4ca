//===- LoopCounters.h - One counter for a loop ----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Unrolling can leave a loop with a counter beside its index. The index can end
// the loop by itself:
//
//   before:  for (i = s, c = 0; c != n; i += 4, c += 4)
//   after:   for (i = s; i != s + n; i += 4)
//
// Pointer induction variables can leave the index with nothing to do but count.
// Counting down needs no register for the bound:
//
//   before:  for (c = 0; c != n; c += 4)
//   after:   for (c = n; c != 0; c -= 4)
//
// The latch must exit when an induction variable equals an invariant bound. If
// that is the only exit, code after the loop uses s + n in place of the last i.
// All of this holds in wrapping arithmetic, so it needs no flags.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LOOPS_LOOPCOUNTERS_H
#define PTXFOLD_LOOPS_LOOPCOUNTERS_H

namespace llvm {
class Function;
class LoopInfo;

namespace ptxfold {

bool simplifyLoopCounters(Function &F, const LoopInfo &LI);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_LOOPS_LOOPCOUNTERS_H
