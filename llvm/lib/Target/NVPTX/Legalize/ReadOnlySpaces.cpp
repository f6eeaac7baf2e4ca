//===- ReadOnlySpaces.cpp - No writes to const or param -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A write through a generic pointer into read-only memory is undefined only if
// it runs, but ptxas rejects an st.const or an atom.param wherever it stands.
// Such a write arises when a masked store's space is inferred and the store is
// then scalarized. Its address becomes generic again:
//
//   store i32 %v, ptr addrspace(4) %p
//     =>   %q = addrspacecast ptr addrspace(4) %p to ptr
//          store i32 %v, ptr %q
//
// This must run after every IR pass that expands an operation into writes.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "Support/AddressSpaces.h"
#include "Support/PointerOperand.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::ptxfold;

bool ptxfold::keepWritesOutOfReadOnlySpaces(Function &F) {
  bool Changed = false;
  for (Instruction &I : instructions(F)) {
    if (!isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
      continue;
    Use &Pointer = I.getOperandUse(pointerOperandIndex(I));
    unsigned AS = Pointer->getType()->getPointerAddressSpace();
    if (AS != Space::Const && AS != Space::Param)
      continue;
    Pointer.set(new AddrSpaceCastInst(
        Pointer, PointerType::get(F.getContext(), Space::Generic), "",
        I.getIterator()));
    Changed = true;
  }
  return Changed;
}
