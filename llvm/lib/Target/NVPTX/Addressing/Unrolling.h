//===- Unrolling.h - Which loops ptxas will unroll ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxas unrolls small counted loops after us. In the copies it turns a
// pointer's constant bumps into immediate offsets, but repeats any
// multiplication of an index, so the cheapest address depends on what it will
// do.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ADDRESSING_UNROLLING_H
#define PTXFOLD_ADDRESSING_UNROLLING_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class Instruction;
class Loop;

namespace ptxfold {

/// A guess, which affects cost alone. \p Remains tells which instructions will
/// be left in the loop.
bool ptxasWillUnroll(const Loop &L,
                     function_ref<bool(const Instruction &)> Remains);

/// Marks \p L `nounroll` if it is well past ptxas's limit as it is written, or
/// if LLVM knew its trip count and has chosen the factor already. Otherwise the
/// few instructions that the planner saves can cost eight copies of the body.
void keepUnrollingAsWritten(Loop &L);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ADDRESSING_UNROLLING_H
