//===- FunctionPairs.h - One function for two that begin alike --*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_OPTIMIZE_FUNCTIONPAIRS_H
#define PTXFOLD_OPTIMIZE_FUNCTIONPAIRS_H

namespace llvm {
class Function;

namespace ptxfold {

/// Makes a function that returns the results of the pure functions \p A and
/// \p B as a struct, and runs their common first blocks once. Returns null if
/// they have none.
Function *pairFunctions(Function &A, Function &B);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_OPTIMIZE_FUNCTIONPAIRS_H
