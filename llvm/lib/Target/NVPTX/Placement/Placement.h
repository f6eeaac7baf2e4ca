//===- Placement.h - Passes that decide where memory is -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These passes choose the state space of each access, and where each parameter
// and array is stored. Each is described in its own file. Passes/Pipeline.cpp
// gives their order.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_PLACEMENT_PLACEMENT_H
#define PTXFOLD_PLACEMENT_PLACEMENT_H

#include "Support/SubtargetDesc.h"
#include "llvm/IR/PassManager.h"
#include "llvm/IR/Value.h"

namespace llvm::ptxfold {

// State spaces.
bool markAssumedSpaces(Function &F);
void lowerSpaceQueries(Module &M);
/// \p Infer runs infer-address-spaces on \p F.
void findSpaces(Function &F, function_ref<void()> Infer);
void remarkOnGenericAccesses(Function &F);
bool markReadOnlyLoads(Function &F);

/// Replaces the markers of restricted variables with alias scopes. If there are
/// any, \p Promote first runs SROA on \p F.
bool makeRestrictScopes(Function &F, function_ref<void()> Promote);

// By-value parameters.
void lowerByValArguments(Function &F, const SubtargetDesc &Target);
bool copyArgumentsForDebugger(Function &F);
/// Whether \p Object is a variable of \p F that must keep its place in memory,
/// because \p F is compiled for debugging.
bool isShownByDebugger(Value &Object, const Function &F);

// Arrays.
bool mergeArrays(Module &M);
bool moveLocalTables(Module &M);
bool unifyDynamicShared(Module &M);
/// Calls \p InferAlignment on each function that uses a dynamic array.
bool alignDynamicShared(Module &M,
                        function_ref<void(Function &)> InferAlignment);
void remarkOnLocalArrays(Function &F);

} // namespace llvm::ptxfold

#endif // PTXFOLD_PLACEMENT_PLACEMENT_H
