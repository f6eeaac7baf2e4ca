//===- PointerStarts.cpp - Name a symbol beside each loop -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxas unrolls a loop over an array in full only if it finds the pointer's
// start just before the loop. When several loops start from one symbol, its
// address is therefore taken again in the block that feeds each phi:
//
//   bb.0: %a = ADDRESS_OF @table          bb.0: ...
//   bb.4: ...                       =>    bb.4: %b = ADDRESS_OF @table
//   bb.5: %p = PHI %a, bb.4, ...          bb.5: %p = PHI %b, bb.4, ...
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/DataFlow.h"
#include "Machine/MachinePasses.h"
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
