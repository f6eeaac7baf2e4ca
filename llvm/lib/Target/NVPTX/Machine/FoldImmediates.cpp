//===- FoldImmediates.cpp - Constants become immediates -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Selection puts every constant in a register. This folds it into each operand
// that accepts an immediate:
//
//   mov.b32 %r1, 4;
//   add.u32 %r3, %r2, %r1;   =>   add.u32 %r3, %r2, 4;
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/MachinePasses.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

bool ptxfold::takesImmediate(const MachineOperand &Use) {
  ArrayRef<MCOperandInfo> Operands = Use.getParent()->getDesc().operands();
  unsigned Index = Use.getOperandNo();
  return Index < Operands.size() &&
         Operands[Index].OperandType == PTX::OPERAND_SOURCE;
}

static void foldConstant(MachineInstr &Constant, MachineRegisterInfo &MRI) {
  Register Reg = Constant.getOperand(0).getReg();
  int64_t Value = Constant.getOperand(1).getImm();
  for (MachineOperand &Use : make_early_inc_range(MRI.use_operands(Reg)))
    if (Use.isDebug() || ptxfold::takesImmediate(Use))
      Use.ChangeToImmediate(Value);
  if (MRI.use_empty(Reg))
    Constant.eraseFromParent();
}

void ptxfold::foldImmediates(MachineFunction &MF) {
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : make_early_inc_range(MBB))
      if (MI.isMoveImmediate())
        foldConstant(MI, MF.getRegInfo());
}
