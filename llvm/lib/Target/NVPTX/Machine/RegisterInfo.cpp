//===- RegisterInfo.cpp - Registers that stay virtual ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Machine/RegisterInfo.h"
#include "Machine/Frame.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

#define GET_REGINFO_TARGET_DESC
#include "PTXGenRegisterInfo.inc"

using namespace llvm;
using namespace llvm::ptxfold;

unsigned ptxfold::fileOf(const TargetRegisterClass &Class) {
  unsigned File = 0;
  while (RegisterFiles[File].ClassID != Class.getID())
    ++File;
  return File;
}

void RegisterNames::assign(const MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  Names.clear();
  Names.resize(MRI.getNumVirtRegs());
  Counts.fill(0);
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB) {
      if (MI.isDebugInstr())
        continue;
      for (const MachineOperand &Op : MI.operands()) {
        if (!Op.isReg() || !Op.getReg().isVirtual() || Names[Op.getReg()])
          continue;
        unsigned File = fileOf(*MRI.getRegClass(Op.getReg()));
        Names[Op.getReg()] = RegisterName(File, ++Counts[File]).asMCRegister();
      }
    }
}

RegisterInfo::RegisterInfo() : PTXGenRegisterInfo(/*RA=*/0) {}

/// NVIDIA's ABI spells a register's name in the bytes of its DWARF number.
int64_t RegisterInfo::getDwarfRegNumForVirtReg(Register Reg, bool) const {
  if (!Names.isNamed(Reg))
    return -1;
  std::string Name = Names[Reg].str();
  if (Name.size() > sizeof(int64_t))
    return -1;
  int64_t Number = 0;
  for (char Letter : Name)
    Number = Number << 8 | Letter;
  return Number;
}

const MCPhysReg *
RegisterInfo::getCalleeSavedRegs(const MachineFunction *) const {
  static constexpr MCPhysReg None[] = {0};
  return None;
}

BitVector RegisterInfo::getReservedRegs(const MachineFunction &) const {
  return BitVector(getNumRegs());
}

const TargetRegisterClass *RegisterInfo::getPointerRegClass(unsigned) const {
  return &PTX::B64RegClass;
}
