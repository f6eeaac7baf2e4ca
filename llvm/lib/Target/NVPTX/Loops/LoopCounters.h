//===- LoopCounters.h - One counter for a loop ----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Unrolling leaves a loop a counter beside its index, and bumped pointers can
// leave the index nothing to do but count:
//
//   for (i = s, c = 0; c != n; i += 4, c += 4)    for (i = s; i != s + n; i +=
//   4) for (c = 0; c != n; c += 4)                   for (c = n; c != 0; c -=
//   4)
//
// Code after the loop takes s + n in place of the last i. All this holds in
// wrapping arithmetic, so it needs no fact.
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
