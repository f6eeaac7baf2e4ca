//===- NarrowDivisions.h - 64-bit division of 32-bit numbers --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Indices are often split by a size_t. The machine has no divider: a 64-bit
// division is a subroutine, and a 32-bit one some twenty instructions.
//
//   udiv i64 (zext i32 %i), (zext i32 %n)    becomes    zext (udiv i32 %i, %n)
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_DIVISION_NARROWDIVISIONS_H
#define PTXFOLD_DIVISION_NARROWDIVISIONS_H

#include "Support/LoopAnalyses.h"

namespace llvm::ptxfold {

/// Narrows each 64-bit division and remainder whose operands are known to fit
/// in 32 bits. Returns whether there was one.
bool narrowDivisions(Function &F, const LoopAnalyses &Analyses);

} // namespace llvm::ptxfold

#endif // PTXFOLD_DIVISION_NARROWDIVISIONS_H
