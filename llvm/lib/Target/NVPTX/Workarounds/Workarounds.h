//===- Workarounds.h - Workarounds for LLVM and ptxas bugs ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each file in this folder handles one bug, and gives its symptom, the affected
// versions, the workaround and its test. docs/internals/workarounds.md lists
// them all.
//
// The machine passes rewrite valid PTX that ptxas miscompiles. They run at
// every optimization level. They also run for every subtarget, because PTX for
// an older GPU may be compiled for a newer one when it is loaded.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_WORKAROUNDS_WORKAROUNDS_H
#define PTXFOLD_WORKAROUNDS_WORKAROUNDS_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class Function;
class MachineFunction;
class Module;

namespace ptxfold {

struct MachineModel;

// Bugs in LLVM.
/// Runs \p Infer, and undoes those of its changes that may lose bits.
void keepCastsInsideWindows(Function &F, function_ref<void()> Infer);
bool hidePointerDifferences(Function &F);
bool hideStrayPointers(Function &F);
bool revealStrayPointers(Function &F);
bool captureReturnedPointers(Module &M);
bool returnWholeUnions(Module &M);
bool avoidWrongFolds(Function &F);
bool mayMiscountBits(const Function &F);
bool markBarriers(Function &F);
bool unmarkBarriers(Function &F);
/// Drops `noalias` from the parameters that markBarriers would mark.
bool unrestrictAtBarriers(Function &F);
bool cutLongChains(Function &F);
bool declareAssemblyAccesses(Function &F);
bool hideAddressArithmetic(Function &F, const MachineModel &Model);

// Bugs in ptxas.
bool markExactAbs(Function &F);
bool exitAfterUnreachable(MachineFunction &MF);
bool guardNegatedMinMax(MachineFunction &MF);
bool guardSignOfAbs(MachineFunction &MF);
bool guardPackedAddConstants(MachineFunction &MF);
bool guardExtendedHalves(MachineFunction &MF);
bool guardHighSums(MachineFunction &MF);
bool guardWideScales(MachineFunction &MF);
bool guardTestedOperands(MachineFunction &MF);
bool guardNegativeShifts(MachineFunction &MF);
bool guardShortMinMaxTests(MachineFunction &MF);
bool guardSignSelectors(MachineFunction &MF);
bool guardMergedTruths(MachineFunction &MF);
bool guardClusterOffsets(MachineFunction &MF);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_WORKAROUNDS_WORKAROUNDS_H
