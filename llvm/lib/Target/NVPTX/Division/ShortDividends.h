//===- ShortDividends.h - Divide 32 bits by 64 ----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With dynamic shapes, torch.compile divides a 32-bit index by 64-bit sizes. No
// quotient or remainder exceeds its dividend in magnitude, so neither a 64-bit
// division nor a test for one is needed:
//
//   y = (long)i / w;    =>    d = min(|w|, 2^32 - 1);
//                             m = |i| / d;                 in 32 bits
//                             y = (i < 0) != (w < 0) ? -m : m;
//
// The dividend's magnitude must be below 2^32 - 1. A divisor that was clamped
// then exceeds it both before and after, so the quotient stays zero.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_DIVISION_SHORTDIVIDENDS_H
#define PTXFOLD_DIVISION_SHORTDIVIDENDS_H

#include "Support/LoopAnalyses.h"

namespace llvm::ptxfold {

/// Computes each 64-bit division of a 32-bit number, and each further division
/// of its result, in 32 bits. Returns whether there was one.
bool divideShortDividends(Function &F, const LoopAnalyses &Analyses);

} // namespace llvm::ptxfold

#endif // PTXFOLD_DIVISION_SHORTDIVIDENDS_H
