//===- PhiConstants.cpp - Give phis a zero of their own -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxas clears two registers at once (CS2R) where they are copies of one zero,
// but not if another instruction has read that zero as an integer. A matrix
// product's 128 accumulators then take 64 instructions more.
//
//   z = 0;  use(z);          z = 0;  use(z);
//   a = z;  b = z;     =>    y = 0;  a = y;  b = y;
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/DataFlow.h"
#include "Machine/MachinePasses.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

bool ptxfold::separatePhiZeros(MachineFunction &MF) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  bool Changed = false;
  for (MachineInstr *Zero : instructionsWith(MF, {PTX::CONST_I32})) {
    Register Shared = Zero->getOperand(0).getReg();
    auto IsPhi = [](const MachineInstr &User) { return User.isPHI(); };
    auto Users = MRI.use_nodbg_instructions(Shared);
    if (Zero->getOperand(1).getImm() || all_of(Users, IsPhi))
      continue;
    SmallDenseMap<MachineBasicBlock *, Register> Own;
    for (MachineOperand &Use :
         make_early_inc_range(MRI.use_nodbg_operands(Shared))) {
      const MachineInstr &Phi = *Use.getParent();
      if (!Phi.isPHI())
        continue;
      MachineBasicBlock *From = Phi.getOperand(Use.getOperandNo() + 1).getMBB();
      Register &Copy = Own[From];
      if (!Copy) {
        Copy = MRI.cloneVirtualRegister(Shared);
        MachineInstr *Clone = MF.CloneMachineInstr(Zero);
        Clone->getOperand(0).setReg(Copy);
        From->insert(From->getFirstTerminator(), Clone);
      }
      Use.setReg(Copy);
      Changed = true;
    }
  }
  return Changed;
}
