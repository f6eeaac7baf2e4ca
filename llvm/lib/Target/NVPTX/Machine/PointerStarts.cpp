//===- PointerStarts.cpp - Name a symbol beside each loop -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Machine/PointerStarts.h"
#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/DataFlow.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

bool ptxfold::repeatPointerStarts(MachineFunction &MF) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  bool Changed = false;
  for (MachineInstr *Address :
       instructionsWith(MF, {PTX::ADDRESS_OF_I32, PTX::ADDRESS_OF_I64})) {
    Register Shared = Address->getOperand(0).getReg();
    for (MachineOperand &Use :
         make_early_inc_range(MRI.use_nodbg_operands(Shared))) {
      const MachineInstr &Phi = *Use.getParent();
      if (!Phi.isPHI())
        continue;
      MachineBasicBlock &From =
          *Phi.getOperand(Use.getOperandNo() + 1).getMBB();
      if (&From == Address->getParent())
        continue;
      MachineInstr *Copy = MF.CloneMachineInstr(Address);
      Use.setReg(MRI.cloneVirtualRegister(Shared));
      Copy->getOperand(0).setReg(Use.getReg());
      From.insert(From.getFirstTerminator(), Copy);
      Changed = true;
    }
    if (MRI.use_empty(Shared))
      Address->eraseFromParent();
  }
  return Changed;
}
