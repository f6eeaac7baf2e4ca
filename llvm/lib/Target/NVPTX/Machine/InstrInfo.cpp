//===- InstrInfo.cpp - Copies and branches --------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Machine/InstrInfo.h"
#include "Support/WidenedLoads.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

#define GET_INSTRINFO_CTOR_DTOR
#include "PTXGenInstrInfo.inc"

using namespace llvm;
using namespace llvm::ptxfold;

InstrInfo::InstrInfo(const TargetSubtargetInfo &STI, const RegisterInfo &TRI)
    : PTXGenInstrInfo(STI, TRI) {}

void InstrInfo::copyPhysReg(MachineBasicBlock &MBB,
                            MachineBasicBlock::iterator At, const DebugLoc &DL,
                            Register To, Register From, bool Kills, bool,
                            bool) const {
  unsigned File = fileOf(*MBB.getParent()->getRegInfo().getRegClass(To));
  BuildMI(MBB, At, DL, get(RegisterFiles[File].Move), To)
      .addReg(From, getKillRegState(Kills));
}

bool InstrInfo::analyzeBranch(MachineBasicBlock &MBB, MachineBasicBlock *&Taken,
                              MachineBasicBlock *&NotTaken,
                              SmallVectorImpl<MachineOperand> &Condition,
                              bool) const {
  Taken = NotTaken = nullptr;
  for (const MachineInstr &MI : MBB.terminators()) {
    if (MI.isDebugInstr())
      continue;
    if (MI.isConditionalBranch() && !Taken) {
      Condition.push_back(MachineOperand::CreateImm(MI.getOpcode()));
      Condition.push_back(MI.getOperand(0));
      Taken = MI.getOperand(1).getMBB();
    } else if (MI.getOpcode() == PTX::BRA && !NotTaken &&
               (!Taken || !Condition.empty())) {
      (Taken ? NotTaken : Taken) = MI.getOperand(0).getMBB();
    } else {
      return true;
    }
  }
  return false;
}

unsigned InstrInfo::removeBranch(MachineBasicBlock &MBB, int *) const {
  unsigned Removed = 0;
  for (MachineInstr &MI : make_early_inc_range(MBB.terminators()))
    if (MI.isBranch() && !MI.isIndirectBranch()) {
      MI.eraseFromParent();
      ++Removed;
    }
  return Removed;
}

unsigned InstrInfo::insertBranch(MachineBasicBlock &MBB,
                                 MachineBasicBlock *Taken,
                                 MachineBasicBlock *NotTaken,
                                 ArrayRef<MachineOperand> Condition,
                                 const DebugLoc &DL, int *) const {
  if (Condition.empty()) {
    BuildMI(&MBB, DL, get(PTX::BRA)).addMBB(Taken);
    return 1;
  }
  BuildMI(&MBB, DL, get(Condition[0].getImm())).add(Condition[1]).addMBB(Taken);
  if (!NotTaken)
    return 1;
  BuildMI(&MBB, DL, get(PTX::BRA)).addMBB(NotTaken);
  return 2;
}

ArrayRef<std::pair<MachineMemOperand::Flags, const char *>>
InstrInfo::getSerializableMachineMemOperandTargetFlags() const {
  static const std::pair<MachineMemOperand::Flags, const char *> Names[] = {
      {UnusedLaneFlags[0], "ptxfold-unused-lane-0"},
      {UnusedLaneFlags[1], "ptxfold-unused-lane-1"},
      {UnusedLaneFlags[2], "ptxfold-unused-lane-2"},
      {UnusedLaneFlags[3], "ptxfold-unused-lane-3"}};
  return Names;
}
