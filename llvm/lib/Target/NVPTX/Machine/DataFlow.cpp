//===- DataFlow.cpp - Sets of registers in machine SSA --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Machine/DataFlow.h"
#include "MCTargetDesc/MCTargetDesc.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Intrinsics.h"

using namespace llvm;
using namespace llvm::ptxfold;

bool ptxfold::forwardsOperand(const MachineInstr &MI) {
  return MI.isCopy() || MI.isPHI() ||
         is_contained({PTX::SELP_I16, PTX::SELP_I32, PTX::SELP_I64,
                       PTX::SELP_F32, PTX::SELP_F64},
                      MI.getOpcode());
}

bool ptxfold::keepsLowBits(const MachineInstr &MI) {
  return forwardsOperand(MI) ||
         is_contained({PTX::TRUNC_I16_I32, PTX::TRUNC_I16_I64,
                       PTX::TRUNC_I32_I64, PTX::ZEXT_I32_I16, PTX::ZEXT_I64_I16,
                       PTX::ZEXT_I64_I32, PTX::SEXT_I32_I16, PTX::SEXT_I64_I16,
                       PTX::SEXT_I64_I32, PTX::SEXT_INREG_I32_i16,
                       PTX::SEXT_INREG_I64_i16, PTX::SEXT_INREG_I64_i32,
                       PTX::UNPACK_I16},
                      MI.getOpcode());
}

bool ptxfold::computesWithFloats(const MachineInstr &MI) {
  return MI.getDesc().TSFlags >> PTX::FloatFormatShift;
}

bool ptxfold::mentions(const MachineInstr &MI, StringRef Word) {
  if (MI.isInlineAsm())
    return StringRef(MI.getOperand(InlineAsm::MIOp_AsmString).getSymbolName())
        .contains(Word);
  return MI.getOpcode() == PTX::INTRINSIC_PURE &&
         Intrinsic::getBaseName(MI.getOperand(MI.getNumExplicitDefs()).getImm())
             .contains(Word);
}

bool ptxfold::definesAnyOf(const MachineInstr &MI,
                           const RegisterSet &Registers) {
  return any_of(MI.all_defs(), [&](const MachineOperand &Def) {
    return Registers.contains(Def.getReg());
  });
}

bool ptxfold::usesAnyOf(const MachineInstr &MI, const RegisterSet &Registers) {
  return any_of(MI.all_uses(), [&](const MachineOperand &Use) {
    return Registers.contains(Use.getReg());
  });
}

RegisterSet ptxfold::findResults(
    const MachineFunction &MF,
    function_ref<bool(const MachineInstr &, const RegisterSet &)> Qualifies) {
  RegisterSet Found;
  SmallVector<Register> Worklist;
  auto Visit = [&](const MachineInstr &MI) {
    if (Qualifies(MI, Found))
      for (const MachineOperand &Def : MI.all_defs())
        if (Found.insert(Def.getReg()).second)
          Worklist.push_back(Def.getReg());
  };
  for (const MachineBasicBlock &MBB : MF)
    for_each(MBB, Visit);
  while (!Worklist.empty())
    for_each(MF.getRegInfo().use_nodbg_instructions(Worklist.pop_back_val()),
             Visit);
  return Found;
}

RegisterSet
ptxfold::findSources(const MachineFunction &MF,
                     function_ref<bool(const MachineOperand &)> IsSink,
                     function_ref<bool(const MachineInstr &)> PassesThrough) {
  RegisterSet Found;
  SmallVector<Register> Worklist;
  auto Add = [&](const MachineOperand &Use) {
    if (Use.getReg().isVirtual() && Found.insert(Use.getReg()).second)
      Worklist.push_back(Use.getReg());
  };
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      if (!MI.isDebugInstr() && !PassesThrough(MI))
        for_each(make_filter_range(MI.all_uses(), IsSink), Add);
  while (!Worklist.empty())
    if (MachineInstr *Def = MF.getRegInfo().getVRegDef(Worklist.pop_back_val());
        Def && PassesThrough(*Def))
      for_each(Def->all_uses(), Add);
  return Found;
}

SmallVector<MachineInstr *>
ptxfold::instructionsWith(MachineFunction &MF, ArrayRef<unsigned> Opcodes) {
  return instructionsWhere(MF, [&](const MachineInstr &MI) {
    return is_contained(Opcodes, MI.getOpcode());
  });
}

SmallVector<MachineInstr *>
ptxfold::instructionsWhere(MachineFunction &MF,
                           function_ref<bool(const MachineInstr &)> Test) {
  SmallVector<MachineInstr *> Found;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      if (Test(MI))
        Found.push_back(&MI);
  return Found;
}
