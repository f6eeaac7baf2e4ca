//===- OpaqueCopy.cpp - A copy that ptxas cannot see through --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workarounds/OpaqueCopy.h"
#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/RegisterInfo.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

Register ptxfold::emitOpaqueCopy(Register Reg, MachineBasicBlock &MBB,
                                 MachineBasicBlock::iterator At,
                                 const DebugLoc &DL) {
  constexpr unsigned SameBytes = 0x3210;
  MachineRegisterInfo &MRI = MBB.getParent()->getRegInfo();
  const TargetInstrInfo &TII = *MBB.getParent()->getSubtarget().getInstrInfo();
  auto Emit = [&](unsigned Opcode, Register Result) {
    return BuildMI(MBB, At, DL, TII.get(Opcode), Result);
  };
  auto NewWord = [&] { return MRI.createVirtualRegister(&PTX::B32RegClass); };

  MRI.clearKillFlags(Reg);
  Register Copy = MRI.cloneVirtualRegister(Reg);
  if (MRI.getRegClass(Reg) == &PTX::B32RegClass) {
    Emit(PTX::PRMT, Copy).addReg(Reg).addImm(0).addImm(SameBytes);
  } else if (MRI.getRegClass(Reg) == &PTX::B16RegClass) {
    Register Word = NewWord();
    Emit(PTX::ZEXT_I32_I16, Word).addReg(Reg);
    Word = emitOpaqueCopy(Word, MBB, At, DL);
    Emit(PTX::TRUNC_I16_I32, Copy).addReg(Word);
  } else {
    Register Low = NewWord(), High = NewWord();
    Emit(PTX::UNPACK_I32, Low).addDef(High).addReg(Reg);
    High = emitOpaqueCopy(High, MBB, At, DL);
    Emit(PTX::PACK_I32, Copy).addReg(Low).addReg(High);
  }
  return Copy;
}

void ptxfold::makeUseOpaque(MachineOperand &Use) {
  MachineInstr &MI = *Use.getParent();
  Use.setReg(
      emitOpaqueCopy(Use.getReg(), *MI.getParent(), MI, MI.getDebugLoc()));
}

void ptxfold::makeResultOpaque(MachineInstr &MI) {
  MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  Register Result = MI.getOperand(0).getReg();
  Register Hidden = MRI.cloneVirtualRegister(Result);
  MI.getOperand(0).setReg(Hidden);
  MRI.replaceRegWith(Result, emitOpaqueCopy(Hidden, *MI.getParent(),
                                            std::next(MI.getIterator()),
                                            MI.getDebugLoc()));
}
