//===- WidenedLoads.h - Loads that read more than is used -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Three floats of an aligned four are cheapest to read with one ld.v4. The
// extra lane cannot fault, but compute-sanitizer must be told about it, so the
// unused lanes are recorded from the IR through to the printer.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_WIDENEDLOADS_H
#define PTXFOLD_SUPPORT_WIDENEDLOADS_H

#include "llvm/CodeGen/MachineMemOperand.h"

namespace llvm::ptxfold {

/// On a load: one integer, with a bit for each lane that is not used.
constexpr char UnusedLanesMetadata[] = "ptxfold.unused_lanes";

constexpr unsigned WidenedLoadSize = 16;

/// In a memory operand, by lane.
constexpr MachineMemOperand::Flags UnusedLaneFlags[] = {
    MachineMemOperand::MOTargetFlag1, MachineMemOperand::MOTargetFlag2,
    MachineMemOperand::MOTargetFlag3, MachineMemOperand::MOTargetFlag4};

} // namespace llvm::ptxfold

#endif // PTXFOLD_SUPPORT_WIDENEDLOADS_H
