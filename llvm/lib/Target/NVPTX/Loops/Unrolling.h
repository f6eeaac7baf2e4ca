//===- Unrolling.h - Who unrolls a loop -----------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxas unrolls small counted loops after us. In the copies it turns a
// pointer's constant bumps into immediate offsets, but repeats any
// multiplication of an index, so the cheapest address depends on what it will
// do. A loop is therefore unrolled here, kept from ptxas, or priced by a guess.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LOOPS_UNROLLING_H
#define PTXFOLD_LOOPS_UNROLLING_H

#include "Support/LoopAnalyses.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class Instruction;
class Loop;

namespace ptxfold {

/// Unrolls the small loops like `for (i = lane; i < n; i += 32)`, which LLVM
/// leaves and ptxas would unroll. There a pointer costs four instructions a
/// trip, two of them copies; in our copies it is one IMAD.WIDE and offsets.
bool unrollStridedLoops(Function &F, const LoopAnalyses &Analyses);

/// Marks loops `nounroll` where more copies would buy nothing. Otherwise the
/// few instructions that the planner saves can cost eight copies of the body.
bool limitUnrolling(const LoopInfo &LI);

/// A guess, which affects cost alone. \p Remains tells which instructions will
/// be left in the loop.
bool ptxasWillUnroll(const Loop &L,
                     function_ref<bool(const Instruction &)> Remains);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_LOOPS_UNROLLING_H
