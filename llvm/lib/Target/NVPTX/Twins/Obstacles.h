//===- Obstacles.h - What could tell that blocks were merged ----*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Only what is known to be harmless passes: arithmetic, plain accesses, integer
// atomics whose result is unused, and barriers and warp operations that the
// whole block reaches together.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TWINS_OBSTACLES_H
#define PTXFOLD_TWINS_OBSTACLES_H

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Function;
class GlobalVariable;

namespace ptxfold {
struct SubtargetDesc;

/// Fails if \p Kernel's launch or parameters are not those of a plain kernel.
Error checkSignature(const Function &Kernel, const SubtargetDesc &Target);

/// Fails if blocks that run \p Body could wait for each other, or could notice
/// that they share their threads.
Error checkBody(Function &Body, const Function &Kernel);

/// Whether the threads of a block use shared memory, barriers or warp
/// operations. One copy must then end before the next starts.
bool threadsCooperate(Function &Body);

using SharedVariables = SmallSetVector<GlobalVariable *, 4>;
SharedVariables sharedVariablesOf(Function &F);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_TWINS_OBSTACLES_H
