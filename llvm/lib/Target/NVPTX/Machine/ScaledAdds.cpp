//===- ScaledAdds.cpp - A scaling for each add ----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxas fuses a 64-bit shift into an add only if nothing else uses it, and does
// so before it looks for common expressions. So sharing one costs instructions:
//
//   shl t, i, 2;  add p, a, t;  add q, b, t;                  6 instructions
//   shl t, i, 2;  add p, a, t;  shl u, i, 2;  add q, b, u;    4
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/MachinePasses.h"
#include "Support/MachineModel.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// Whether \p MI is a shift that LEA can do, for several adds and nothing else.
static bool isSharedByAdds(const MachineInstr &MI,
                           const MachineRegisterInfo &MRI,
                           const MachineModel &Model) {
  if (MI.getOpcode() != PTX::SHL_I64 || !MI.getOperand(2).isImm() ||
      !isUInt<5>(MI.getOperand(2).getImm()))
    return false;
  Register Scaled = MI.getOperand(0).getReg();
  return !MRI.hasOneNonDBGUse(Scaled) &&
         MRI.hasAtMostUserInstrs(Scaled, Model.MaxAddsOfShift) &&
         all_of(MRI.use_nodbg_instructions(Scaled),
                [](const MachineInstr &User) {
                  return User.getOpcode() == PTX::ADD_I64;
                });
}

static void repeatBeforeUsers(MachineInstr &Scaling, MachineRegisterInfo &MRI) {
  Register Scaled = Scaling.getOperand(0).getReg();
  for (const MachineOperand &Factor : Scaling.all_uses())
    MRI.clearKillFlags(Factor.getReg());
  for (MachineOperand &Use :
       make_early_inc_range(MRI.use_nodbg_operands(Scaled))) {
    MachineInstr &Add = *Use.getParent();
    MachineInstr *Copy = Add.getMF()->CloneMachineInstr(&Scaling);
    Register Own = MRI.cloneVirtualRegister(Scaled);
    Copy->getOperand(0).setReg(Own);
    Copy->setDebugLoc(Add.getDebugLoc());
    Add.getParent()->insert(Add.getIterator(), Copy);
    Use.setReg(Own);
  }
  MRI.markUsesInDebugValueAsUndef(Scaled);
  Scaling.eraseFromParent();
}

bool ptxfold::repeatScalings(MachineFunction &MF) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  MachineModel Model = MachineModel::get(MF.getTarget());
  SmallVector<MachineInstr *> Shared;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      if (isSharedByAdds(MI, MRI, Model))
        Shared.push_back(&MI);
  for (MachineInstr *Scaling : Shared)
    repeatBeforeUsers(*Scaling, MRI);
  return !Shared.empty();
}
