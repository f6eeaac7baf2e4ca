//===- PhiConstants.h - Give phis a zero of their own ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxas clears two registers at once (CS2R) where they are copies of one zero,
// but not if another instruction has read that zero as an integer. A matrix
// product's 128 accumulators then take 64 instructions more.
//
//   z = 0;  use(z);          z = 0;  use(z);
//   a = z;  b = z;     =>    y = 0;  a = y;  b = y;
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_MACHINE_PHICONSTANTS_H
#define PTXFOLD_MACHINE_PHICONSTANTS_H

namespace llvm {
class MachineFunction;

namespace ptxfold {

bool separatePhiZeros(MachineFunction &MF);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_MACHINE_PHICONSTANTS_H
