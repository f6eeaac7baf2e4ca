//===- PointerDifferences.cpp - A difference is cut to 32 bits ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: with short pointers, InstSimplify works out the constant distance
// between two generic pointers at the width of the space that they were cast
// from. So p and p + 2^32 compare equal. EarlyCSE and CodeGenPrepare both call
// it.
//
// Seen in: LLVM 22.1. The middle end has the same bug, which this cannot undo.
//
// Test: test/Workarounds/pointer-differences.ll.
//
// A generic pointer that may have left its object is made opaque where it is
// compared or turned into an integer:
//
//   %q = ptradd %p, 4294967296         %q = ptradd %p, 4294967296
//   icmp eq %q, %p               =>    %o = llvm.nvvm.move.ptr(%q)
//                                      icmp eq %o, %p
//
//===----------------------------------------------------------------------===//

#include "Support/AddressSpaces.h"
#include "Workarounds/Workarounds.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace llvm::ptxfold;

bool ptxfold::hidePointerDifferences(Function &F) {
  const DataLayout &DL = F.getDataLayout();
  if (DL.getIndexSizeInBits(Space::Shared) ==
      DL.getIndexSizeInBits(Space::Generic))
    return false;

  Type *Generic = PointerType::get(F.getContext(), Space::Generic);
  bool Changed = false;
  for (Instruction &I : instructions(F)) {
    if (!isa<ICmpInst, PtrToIntInst, PtrToAddrInst>(I))
      continue;
    for (Use &Pointer : I.operands())
      if (Pointer->getType() == Generic &&
          isa<GEPOperator>(Pointer->stripInBoundsOffsets())) {
        Pointer.set(IRBuilder<>(&I).CreateIntrinsic(
            Generic, Intrinsic::nvvm_move_ptr, Pointer.get()));
        Changed = true;
      }
  }
  return Changed;
}
