//===- PackedAddConstants.cpp - ptxas drops a packed addend ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: when only one half of an `add.u16x2` is read, ptxas replaces a
// constant operand with zero.
//
// Seen in: ptxas 12.9 and 13.0, for sm_90, sm_100 and sm_120. It was reported
// as https://github.com/triton-lang/triton/issues/11581.
//
// Test: test/Workarounds/packed-add-constants.ll.
//
// An opaque copy of the sum reads both halves:
//
//   add.u16x2 %s, %a, %c;            add.u16x2 %s, %a, %c;
//                              =>    prmt.b32  %o, %s, 0, 0x3210;
//   mov.b32   {%l, %h}, %s;          mov.b32   {%l, %h}, %o;
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "Workarounds/LateConstants.h"
#include "Workarounds/OpaqueCopy.h"
#include "Workarounds/Workarounds.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;

bool ptxfold::guardPackedAddConstants(MachineFunction &MF) {
  SmallVector<MachineInstr *> Adds = instructionsWith(MF, PTX::ADD_I16x2);
  if (Adds.empty())
    return false;

  // A sum counts as a constant if any half of an operand may be one.
  RegisterSet Constants = findLateConstants(MF);
  erase_if(Adds, [&](const MachineInstr *Add) {
    return !Constants.contains(Add->getOperand(0).getReg());
  });
  for (MachineInstr *Add : Adds)
    makeResultOpaque(*Add);
  return !Adds.empty();
}
