//===- DataFlow.cpp - Sets of registers in machine SSA --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Machine/DataFlow.h"
#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/MachinePasses.h"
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
  return forwardsOperand(MI) || mentions(MI, "nvvm.move.") ||
         is_contained({PTX::TRUNC_I16_I32, PTX::TRUNC_I16_I64,
                       PTX::TRUNC_I32_I64, PTX::ZEXT_I32_I16, PTX::ZEXT_I64_I16,
                       PTX::ZEXT_I64_I32, PTX::SEXT_I32_I16, PTX::SEXT_I64_I16,
                       PTX::SEXT_I64_I32, PTX::SEXT_INREG_I32_i16,
                       PTX::SEXT_INREG_I64_i16, PTX::SEXT_INREG_I64_i32,
                       PTX::UNPACK_I16},
                      MI.getOpcode());
}

/// The text of inline assembly, or the name of an intrinsic without effects.
static StringRef textOf(const MachineInstr &MI) {
  if (MI.isInlineAsm())
    return MI.getOperand(InlineAsm::MIOp_AsmString).getSymbolName();
  if (MI.getOpcode() != PTX::INTRINSIC_PURE)
    return "";
  return Intrinsic::getBaseName(
      MI.getOperand(MI.getNumExplicitDefs()).getImm());
}

bool ptxfold::mentions(const MachineInstr &MI, StringRef Word) {
  return textOf(MI).contains(Word);
}

bool ptxfold::computesWithFloats(const MachineInstr &MI) {
  using namespace PTX;
  constexpr unsigned FromInteger[] = {
      SITOFP_F32_I16, SITOFP_F32_I32, SITOFP_F32_I64, UITOFP_F32_I16,
      UITOFP_F32_I32, UITOFP_F32_I64, SITOFP_F64_I16, SITOFP_F64_I32,
      SITOFP_F64_I64, UITOFP_F64_I16, UITOFP_F64_I32, UITOFP_F64_I64};
  StringRef Text = textOf(MI);
  return MI.getDesc().TSFlags >> FloatFormatShift ||
         is_contained(FromInteger, MI.getOpcode()) || Text.ends_with(".f") ||
         Text.ends_with(".d") || Text.contains("f16") ||
         Text.contains(".f32") || Text.contains(".f64");
}

bool ptxfold::readsHalves(const MachineInstr &MI) {
  return mentions(MI, "16x2") ||
         (mentions(MI, "mov.b32") && mentions(MI, "{")) ||
         MI.getOpcode() == PTX::UNPACK_I16 ||
         (MI.getDesc().TSFlags & PTX::ReadsHalves);
}

SmallVector<const MachineOperand *, 4>
ptxfold::inputsOf(const MachineInstr &MI) {
  SmallVector<const MachineOperand *, 4> Inputs;
  // An intrinsic's number and assembly's flags are immediates too.
  for (const MachineOperand &Op :
       drop_begin(MI.uses(), MI.getOpcode() == PTX::INTRINSIC_PURE))
    if (Op.isReg() ? Op.isUse() : Op.isImm() && !MI.isInlineAsm())
      if (!MI.mayStore() || MI.isInlineAsm() || takesImmediate(Op))
        Inputs.push_back(&Op);
  return Inputs;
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
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      if (!MI.isDebugInstr() && !PassesThrough(MI))
        for (const MachineOperand &Use : MI.all_uses())
          if (Use.getReg().isVirtual() && IsSink(Use))
            Found.insert(Use.getReg());
  addSources(MF, Found, PassesThrough);
  return Found;
}

void ptxfold::addSources(
    const MachineFunction &MF, RegisterSet &Registers,
    function_ref<bool(const MachineInstr &)> PassesThrough) {
  SmallVector<Register> Worklist(Registers.begin(), Registers.end());
  while (!Worklist.empty())
    if (MachineInstr *Def = MF.getRegInfo().getVRegDef(Worklist.pop_back_val());
        Def && PassesThrough(*Def))
      for (const MachineOperand &Use : Def->all_uses())
        if (Use.getReg().isVirtual() && Registers.insert(Use.getReg()).second)
          Worklist.push_back(Use.getReg());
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
