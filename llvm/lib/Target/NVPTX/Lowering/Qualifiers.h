//===- Qualifiers.h - Orderings, scopes and spaces of accesses ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LOWERING_QUALIFIERS_H
#define PTXFOLD_LOWERING_QUALIFIERS_H

#include "Support/MemoryModel.h"
#include "Support/SubtargetDesc.h"
#include "llvm/CodeGen/SelectionDAGNodes.h"

namespace llvm::ptxfold {

/// For a load, store or atomic that reaches the space \p AS.
AccessQualifiers qualifiersFor(const MemSDNode &Access, unsigned AS,
                               const SubtargetDesc &Target,
                               const LLVMContext &Context);

MachineSDNode *selectFence(SelectionDAG &DAG, SDNode *Fence,
                           const SubtargetDesc &Target);

} // namespace llvm::ptxfold

#endif // PTXFOLD_LOWERING_QUALIFIERS_H
