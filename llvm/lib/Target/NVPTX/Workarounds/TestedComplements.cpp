//===- TestedComplements.cpp - ptxas drops a complement -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: where a branch has shown that x equals a constant, ptxas puts that
// constant in place of ~x too, so `if (x == 1) r = y ^ ~x` computes y ^ 1.
//
// Seen in: ptxas 12.9, 13.0 and 13.2, for every subtarget tried.
//
// Test: test/Workarounds/tested-complements.ll.
//
// A value that a branch tests for equality is complemented through an opaque
// copy. An `xor` counts as a complement if its other operand may become -1.
//
//   setp.eq.s32 %p, %x, 1;           setp.eq.s32 %p, %x, 1;
//                              =>    prmt.b32    %o, %x, 0, 0x3210;
//   not.b32     %n, %x;              not.b32     %n, %o;
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "Workarounds/LateConstants.h"
#include "Workarounds/OpaqueCopy.h"
#include "Workarounds/Workarounds.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;
using namespace llvm::ptxfold;

static bool isComplement(const MachineInstr &MI) {
  return is_contained({PTX::NOT_I16, PTX::NOT_I32, PTX::NOT_I64},
                      MI.getOpcode()) ||
         (MI.isInlineAsm() && mentions(MI, "not.b"));
}

static bool isXor(const MachineInstr &MI) {
  return is_contained({PTX::XOR_I16, PTX::XOR_I32, PTX::XOR_I64},
                      MI.getOpcode());
}

static bool mayBeComplemented(const MachineOperand &Use,
                              const RegisterSet &Constants) {
  const MachineInstr &MI = *Use.getParent();
  if (!isXor(MI))
    return canBeOpaque(Use);
  const MachineOperand &Mask = MI.getOperand(3 - Use.getOperandNo());
  if (Mask.isReg())
    return Constants.contains(Mask.getReg());
  // Each word of 64 bits is a value of its own to ptxas.
  return Lo_32(Mask.getImm()) == UINT32_MAX ||
         (MI.getOpcode() == PTX::XOR_I64 && Hi_32(Mask.getImm()) == UINT32_MAX);
}

bool ptxfold::guardTestedComplements(MachineFunction &MF) {
  SmallVector<MachineInstr *> Candidates = instructionsWhere(
      MF, [](const MachineInstr &MI) { return isComplement(MI) || isXor(MI); });
  if (Candidates.empty())
    return false;

  RegisterSet Tested = findTestedForEquality(MF);
  RegisterSet Constants = findLateConstants(MF);
  RegisterSet Copies =
      findResults(MF, [&](const MachineInstr &MI, const RegisterSet &Found) {
        return definesAnyOf(MI, Tested) || mayAccessStack(MI) ||
               (keepsLowBits(MI) && usesAnyOf(MI, Found));
      });
  SmallVector<MachineOperand *> Uses;
  for (MachineInstr *MI : Candidates)
    for (MachineOperand &Use : MI->all_uses())
      if (Copies.contains(Use.getReg()) && mayBeComplemented(Use, Constants))
        Uses.push_back(&Use);
  for (MachineOperand *Use : Uses)
    makeUseOpaque(*Use);
  return !Uses.empty();
}
