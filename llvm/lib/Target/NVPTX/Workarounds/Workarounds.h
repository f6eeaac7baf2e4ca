//===- Workarounds.h - Workarounds for bugs in ptxas ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each of these passes rewrites valid PTX that ptxas miscompiles. They run on
// machine SSA, after selection has created every instruction, and at every
// optimization level. They also run for every subtarget, because PTX for an
// older GPU may be compiled for a newer one when it is loaded.
//
// The file of each pass gives the symptom, the affected versions and the test.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_WORKAROUNDS_WORKAROUNDS_H
#define PTXFOLD_WORKAROUNDS_WORKAROUNDS_H

namespace llvm {
class Function;
class MachineFunction;

namespace ptxfold {

/// The last pass before instruction selection.
bool hideAddressArithmetic(Function &F);

/// Goes before the first pass that uses InstSimplify.
bool hidePointerDifferences(Function &F);

/// Goes before the first pass that uses ScalarEvolution.
bool cutLongChains(Function &F);

bool guardNegatedMinMax(MachineFunction &MF);
bool guardSignOfAbs(MachineFunction &MF);
bool guardPackedAddConstants(MachineFunction &MF);
bool guardExtendedHalves(MachineFunction &MF);
bool guardClusterOffsets(MachineFunction &MF);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_WORKAROUNDS_WORKAROUNDS_H
