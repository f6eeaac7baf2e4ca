//===- LateConstants.cpp - Values that ptxas may find constant ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workarounds/LateConstants.h"
#include "MCTargetDesc/MCTargetDesc.h"
#include "Support/AddressSpaces.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;
using namespace llvm::ptxfold;

bool ptxfold::mayAccessStack(const MachineInstr &MI) {
  return MI.getMF()->getFrameInfo().hasStackObjects() &&
         any_of(MI.memoperands(), [](const MachineMemOperand *Memory) {
           return spacesMayOverlap(Memory->getAddrSpace(), Space::Local);
         });
}

static bool mayBeConstant(const MachineInstr &MI,
                          const RegisterSet &Constants) {
  auto IsConstant = [&](const MachineOperand &Use) {
    return Use.isImm() || (Use.isReg() && Constants.contains(Use.getReg()));
  };
  if (MI.mayLoadOrStore() || MI.isInlineAsm())
    return MI.isInlineAsm() || mayAccessStack(MI);
  // A select's condition is its last operand.
  if (forwardsOperand(MI))
    return any_of(drop_end(MI.uses(), !MI.isCopy() && !MI.isPHI()), IsConstant);

  switch (MI.getOpcode()) {
  case PTX::ADD_I16:
  case PTX::ADD_I32:
  case PTX::ADD_I64:
  case PTX::SUB_I16:
  case PTX::SUB_I32:
  case PTX::SUB_I64:
    return all_of(MI.uses(), IsConstant);
  case PTX::MAD_I16:
  case PTX::MAD_I32:
  case PTX::MAD_I64:
    return IsConstant(MI.getOperand(3)) &&
           any_of(drop_end(MI.uses()), [&](const MachineOperand &Factor) {
             return Factor.isReg() && IsConstant(Factor);
           });
  default:
    // One factor of zero is enough. An instruction that reads no register is a
    // constant, or reads a special register that launch bounds may fix.
    return MI.all_uses().empty() || any_of(MI.all_uses(), IsConstant);
  }
}

RegisterSet ptxfold::findLateConstants(const MachineFunction &MF) {
  return findResults(MF, mayBeConstant);
}
