//===- ScaledAdds.h - A scaling for each add ------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxas fuses a 64-bit shift into an add only if nothing else uses it, and does
// so before it looks for common expressions. So sharing one costs instructions:
//
//   shl t, i, 2;  add p, a, t;  add q, b, t;                  6 instructions
//   shl t, i, 2;  add p, a, t;  shl u, i, 2;  add q, b, u;    4
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_MACHINE_SCALEDADDS_H
#define PTXFOLD_MACHINE_SCALEDADDS_H

namespace llvm {
class MachineFunction;

namespace ptxfold {

/// Repeats each 64-bit shift that is only ever added, before each add. Runs
/// after the passes that would share or hoist it again.
bool repeatScalings(MachineFunction &MF);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_MACHINE_SCALEDADDS_H
