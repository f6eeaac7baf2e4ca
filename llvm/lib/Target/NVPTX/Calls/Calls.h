//===- Calls.h - Passes that share or inline calls --------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_CALLS_CALLS_H
#define PTXFOLD_CALLS_CALLS_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class Function;
class Module;

namespace ptxfold {

struct MachineModel;

/// Marks libdevice's functions as pure, folds exact powers, and pairs sines
/// with cosines. Calls \p EliminateCommon on each function that has several
/// calls.
bool shareMathCalls(Module &M, bool PairCalls,
                    function_ref<void(Function &)> EliminateCommon);

/// Inlines the calls that keep a variable in memory, or hide code from a
/// kernel, and then calls \p Simplify on the caller.
bool inlineLeftoverCalls(Module &M, const MachineModel &Model, bool IntoKernels,
                         function_ref<void(Function &)> Simplify);

/// Makes a function that returns the results of the pure functions \p A and
/// \p B as a struct, and runs their common first blocks once. Returns null if
/// they have none.
Function *pairFunctions(Function &A, Function &B);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_CALLS_CALLS_H
