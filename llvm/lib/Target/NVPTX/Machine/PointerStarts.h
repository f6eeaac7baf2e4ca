//===- PointerStarts.h - Name a symbol beside each loop -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxas unrolls a loop over an array in full only if it finds the pointer's
// start just before the loop. When several loops start from one symbol, its
// address is therefore taken again in the block that feeds each phi:
//
//   bb.0: %a = ADDRESS_OF @table          bb.0: ...
//   bb.4: ...                       =>    bb.4: %b = ADDRESS_OF @table
//   bb.5: %p = PHI %a, bb.4, ...          bb.5: %p = PHI %b, bb.4, ...
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_MACHINE_POINTERSTARTS_H
#define PTXFOLD_MACHINE_POINTERSTARTS_H

namespace llvm {
class MachineFunction;

namespace ptxfold {

bool repeatPointerStarts(MachineFunction &MF);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_MACHINE_POINTERSTARTS_H
