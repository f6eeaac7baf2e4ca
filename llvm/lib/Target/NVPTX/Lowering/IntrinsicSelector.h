//===- IntrinsicSelector.h - NVVM intrinsics in the DAG -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An intrinsic passes through a SelectionDAG in three steps: it gets a memory
// operand, its types are legalized, and it becomes a machine instruction. All
// three assume that whyUnavailable accepted the call.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LOWERING_INTRINSICSELECTOR_H
#define PTXFOLD_LOWERING_INTRINSICSELECTOR_H

#include "Support/SubtargetDesc.h"
#include "llvm/CodeGen/TargetLowering.h"

namespace llvm::ptxfold {

/// For TargetLowering::getTgtMemIntrinsic.
bool describeIntrinsicAccess(TargetLowering::IntrinsicInfo &Info,
                             const CallBase &Call);

/// For TargetLowering::PerformDAGCombine, on INTRINSIC_WO_CHAIN,
/// INTRINSIC_W_CHAIN and INTRINSIC_VOID. Returns what replaces \p N, or
/// nothing. The first round of combining leaves no intrinsic with an illegal
/// type, so none needs an operation action.
SDValue combineIntrinsic(SDNode *N, SelectionDAG &DAG);

/// The instruction for \p N, with the same results. Null if \p N is not an NVVM
/// intrinsic.
MachineSDNode *selectIntrinsic(SelectionDAG &DAG, SDNode *N,
                               const SubtargetDesc &Target);

} // namespace llvm::ptxfold

#endif // PTXFOLD_LOWERING_INTRINSICSELECTOR_H
