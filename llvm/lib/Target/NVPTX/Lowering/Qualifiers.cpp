//===- Qualifiers.cpp - Orderings, scopes and spaces of accesses ----------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Follows NVIDIA's atomics ABI. Legalize/OrderAtomics.cpp has inserted the
// fences, and weakened each access to the ordering that it still needs.
//
//===----------------------------------------------------------------------===//

#include "Lowering/Qualifiers.h"
#include "MCTargetDesc/MCTargetDesc.h"
#include "llvm/CodeGen/SelectionDAG.h"

using namespace llvm;
using namespace llvm::ptxfold;

static Semantics semanticsOf(AtomicOrdering Ordering) {
  switch (Ordering) {
  case AtomicOrdering::Acquire:
    return Semantics::Acquire;
  case AtomicOrdering::Release:
    return Semantics::Release;
  case AtomicOrdering::AcquireRelease:
    return Semantics::AcquireRelease;
  case AtomicOrdering::SequentiallyConsistent:
    return Semantics::SequentiallyConsistent;
  default:
    return Semantics::Relaxed;
  }
}

static AccessQualifiers plainQualifiers(const MemSDNode &Access, unsigned AS,
                                        const SubtargetDesc &Target) {
  Semantics Order = Semantics::Weak;
  if (Access.isVolatile() || Access.isAtomic())
    Order = Semantics::Volatile;
  else if (Access.isInvariant() && !Access.writeMem() && AS == Space::Global &&
           Target.has(32, 31))
    Order = Semantics::NonCoherent;
  return {Order, MemoryScope::Thread, AS};
}

AccessQualifiers ptxfold::qualifiersFor(const MemSDNode &Access, unsigned AS,
                                        const SubtargetDesc &Target,
                                        const LLVMContext &Context) {
  if (spaceQualifier(AS).empty())
    AS = Space::Generic;
  const AccessQualifiers Bare{Semantics::Weak, MemoryScope::Thread, AS};
  if (!isSharedWithOtherThreads(AS))
    return Bare;
  bool Modifies = Access.readMem() && Access.writeMem();
  if (!Modifies && (!Access.isAtomic() || !Target.hasMemoryOrdering()))
    return plainQualifiers(Access, AS, Target);

  Semantics Order = semanticsOf(Access.getMergedOrdering());
  // Only CUDA's relaxed atomics still say seq_cst.
  if (Order == Semantics::SequentiallyConsistent)
    return Bare;
  MemoryScope Scope = std::max(*memoryScope(Context, Access.getSyncScopeID()),
                               MemoryScope::Block);
  if (!Target.hasMemoryOrdering())
    return Target.has(60, 50) ? AccessQualifiers{Semantics::Weak, Scope, AS}
                              : Bare;
  if (!Modifies && Access.isVolatile() && Order == Semantics::Relaxed)
    return AS == Space::Global && Target.has(70, 82)
               ? AccessQualifiers{Semantics::MMIO, MemoryScope::System, AS}
               : plainQualifiers(Access, AS, Target);
  return {Order, Scope, AS};
}

MachineSDNode *ptxfold::selectFence(SelectionDAG &DAG, SDNode *Fence,
                                    const SubtargetDesc &Target) {
  SDLoc DL(Fence);
  SDValue Chain = Fence->getOperand(0);
  MemoryScope Scope =
      *memoryScope(*DAG.getContext(), Fence->getConstantOperandVal(2));
  if (Scope == MemoryScope::Thread)
    return DAG.getMachineNode(PTX::COMPILER_FENCE, DL, MVT::Other, Chain);
  if (!Target.hasMemoryOrdering())
    return DAG.getMachineNode(Scope == MemoryScope::Block    ? PTX::MEMBAR_CTA
                              : Scope == MemoryScope::Device ? PTX::MEMBAR_GPU
                                                             : PTX::MEMBAR_SYS,
                              DL, MVT::Other, Chain);

  Semantics Order =
      semanticsOf(static_cast<AtomicOrdering>(Fence->getConstantOperandVal(1)));
  if (Order != Semantics::SequentiallyConsistent && !Target.has(90, 86))
    Order = Semantics::AcquireRelease;
  SDValue Qualifiers = DAG.getTargetConstant(
      AccessQualifiers{Order, Scope, Space::Generic}.pack(), DL, MVT::i32);
  return DAG.getMachineNode(PTX::FENCE, DL, MVT::Other, Qualifiers, Chain);
}
