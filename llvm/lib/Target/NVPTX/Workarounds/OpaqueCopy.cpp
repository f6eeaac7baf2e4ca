//===- OpaqueCopy.cpp - A copy that ptxas cannot see through --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workarounds/OpaqueCopy.h"
#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/MachinePasses.h"
#include "Machine/RegisterInfo.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

static constexpr unsigned SameBytes = 0x3210;

bool ptxfold::isOpaqueCopy(const MachineInstr &MI) {
  return MI.getOpcode() == PTX::PRMT && MI.getOperand(3).isImm() &&
         MI.getOperand(3).getImm() == SameBytes;
}

Register ptxfold::emitOpaqueCopy(Register Reg, MachineBasicBlock &MBB,
                                 MachineBasicBlock::iterator At,
                                 const DebugLoc &DL) {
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
    // An unpacking mov would meet the bug in TestedOperands.cpp.
    Register Low = NewWord(), High = NewWord();
    Register Shifted = MRI.cloneVirtualRegister(Reg);
    Emit(PTX::TRUNC_I32_I64, Low).addReg(Reg);
    Emit(PTX::SRL_I64, Shifted).addReg(Reg).addImm(32);
    Emit(PTX::TRUNC_I32_I64, High).addReg(Shifted);
    Low = emitOpaqueCopy(Low, MBB, At, DL);
    High = emitOpaqueCopy(High, MBB, At, DL);
    Emit(PTX::PACK_I32, Copy).addReg(Low).addReg(High);
  }
  return Copy;
}

const TargetRegisterClass *ptxfold::immediateClass(const MachineOperand &Op) {
  const MachineInstr &MI = *Op.getParent();
  const TargetSubtargetInfo &STI = MI.getMF()->getSubtarget();
  if (takesImmediate(Op))
    return STI.getInstrInfo()->getRegClass(MI.getDesc(), Op.getOperandNo());
  return MI.getOpcode() == PTX::CONST_I64 ? &PTX::B64RegClass
                                          : &PTX::B32RegClass;
}

void ptxfold::makeUseOpaque(MachineOperand &Use) {
  MachineInstr &MI = *Use.getParent();
  MachineBasicBlock &MBB = MI.isPHI()
                               ? *MI.getOperand(Use.getOperandNo() + 1).getMBB()
                               : *MI.getParent();
  MachineBasicBlock::iterator At = MI.isPHI() ? MBB.getFirstTerminator() : MI;
  if (Use.isImm()) {
    MachineFunction &MF = *MI.getMF();
    Register Word = MF.getRegInfo().createVirtualRegister(immediateClass(Use));
    unsigned Move = immediateClass(Use) == &PTX::B64RegClass ? PTX::CONST_I64
                                                             : PTX::CONST_I32;
    BuildMI(MBB, At, MI.getDebugLoc(),
            MF.getSubtarget().getInstrInfo()->get(Move), Word)
        .addImm(Use.getImm());
    Use.ChangeToRegister(Word, /*isDef=*/false);
  }
  Use.setReg(emitOpaqueCopy(Use.getReg(), MBB, At, MI.getDebugLoc()));
}

bool ptxfold::canBeOpaque(const MachineOperand &Op) {
  return Op.isReg() && Op.getReg().isVirtual() &&
         is_contained(
             {&PTX::B16RegClass, &PTX::B32RegClass, &PTX::B64RegClass},
             Op.getParent()->getMF()->getRegInfo().getRegClass(Op.getReg()));
}

void ptxfold::makeResultOpaque(MachineInstr &MI) {
  MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  for (MachineOperand &Def : make_filter_range(MI.all_defs(), canBeOpaque)) {
    Register Result = Def.getReg(), Hidden = MRI.cloneVirtualRegister(Result);
    Def.setReg(Hidden);
    MRI.replaceRegWith(Result, emitOpaqueCopy(Hidden, *MI.getParent(),
                                              std::next(MI.getIterator()),
                                              MI.getDebugLoc()));
  }
}
