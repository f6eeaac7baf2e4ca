//===- SignOperations.cpp - fneg and fabs keep the bits of a NaN ----------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Machine/SignOperations.h"
#include "Intrinsics/IntrinsicTable.h"
#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/DataFlow.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;
using namespace llvm::ptxfold;

namespace {
/// The integer instruction and mask that stand in for a sign operation.
struct BitwiseForm {
  unsigned Opcode;
  int64_t Mask;
};
} // namespace

static std::optional<BitwiseForm> bitwiseFormOf(const MachineInstr &MI) {
  switch (MI.getOpcode()) {
  case PTX::NEG_F16:
  case PTX::NEG_BF16:
    return {{PTX::XOR_I16, INT16_MIN}};
  case PTX::ABS_F16:
  case PTX::ABS_BF16:
    return {{PTX::AND_I16, INT16_MAX}};
  case PTX::NEG_F16x2:
  case PTX::NEG_BF16x2:
    return {{PTX::XOR_I32, ~0x7FFF7FFF}};
  case PTX::ABS_F16x2:
  case PTX::ABS_BF16x2:
    return {{PTX::AND_I32, 0x7FFF7FFF}};
  case PTX::NEG_F32:
    return {{PTX::XOR_I32, INT32_MIN}};
  case PTX::ABS_F32:
    return {{PTX::AND_I32, INT32_MAX}};
  case PTX::NEG_F64:
    return {{PTX::XOR_I64, INT64_MIN}};
  case PTX::ABS_F64:
    return {{PTX::AND_I64, INT64_MAX}};
  default:
    return std::nullopt;
  }
}

/// Whether bits of \p MI's operands reach its result as they are.
static bool passesBitsOn(const MachineInstr &MI) {
  return forwardsOperand(MI) || bitwiseFormOf(MI) ||
         is_contained({PTX::PACK_I16, PTX::UNPACK_I16, PTX::COPYSIGN_F32,
                       PTX::COPYSIGN_F64},
                      MI.getOpcode());
}

static bool readsPairOfFloats(const MachineInstr &MI) {
  return is_contained(
      {PTX::ADD_F32x2, PTX::SUB_F32x2, PTX::MUL_F32x2, PTX::FMA_F32x2},
      MI.getOpcode());
}

static bool isArithmetic(const MachineInstr &MI) {
  // As half of an f64, the bits of a NaN would matter.
  if (MI.getOpcode() == PTX::PACK_I32)
    return all_of(MI.getMF()->getRegInfo().use_nodbg_instructions(
                      MI.getOperand(0).getReg()),
                  readsPairOfFloats);
  if (MI.getOpcode() == PTX::INTRINSIC_PURE)
    return isFloatArithmetic(MI.getOperand(MI.getNumExplicitDefs()).getImm());
  return (MI.getDesc().TSFlags & PTX::ReadsFloats) && !passesBitsOn(MI);
}

/// A product may be any NaN, so its only user may change it into another NaN.
/// Keeping the `neg` lets ptxas fold it into the multiplication.
static bool negatesOwnProduct(const MachineInstr &MI,
                              const MachineRegisterInfo &MRI) {
  Register Operand = MI.getOperand(1).getReg();
  return MI.getOpcode() == PTX::NEG_F32 && MRI.hasOneNonDBGUse(Operand) &&
         MRI.getVRegDef(Operand)->getOpcode() == PTX::MUL_F32;
}

bool ptxfold::preserveNaNBits(MachineFunction &MF) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  SmallVector<MachineInstr *> Signs;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      if (bitwiseFormOf(MI) && !MI.getFlag(MachineInstr::FmNoNans) &&
          !negatesOwnProduct(MI, MRI))
        Signs.push_back(&MI);
  if (Signs.empty())
    return false;

  RegisterSet Observed = findSources(
      MF,
      [](const MachineOperand &Use) { return !isArithmetic(*Use.getParent()); },
      passesBitsOn);
  erase_if(Signs, [&](const MachineInstr *MI) {
    return !Observed.contains(MI->getOperand(0).getReg());
  });

  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  for (MachineInstr *MI : Signs) {
    Register Exact = MI->getOperand(0).getReg();
    Register Operand = MI->getOperand(1).getReg();
    auto [Opcode, Mask] = *bitwiseFormOf(*MI);
    MRI.clearKillFlags(Operand);
    BuildMI(*MI->getParent(), MI, MI->getDebugLoc(), TII.get(Opcode), Exact)
        .addReg(Operand)
        .addImm(Mask);

    Register Modified = MRI.cloneVirtualRegister(Exact);
    MI->getOperand(0).setReg(Modified);
    for (MachineOperand &Use : make_early_inc_range(MRI.use_operands(Exact)))
      if (isArithmetic(*Use.getParent()))
        Use.setReg(Modified);
    if (MRI.use_empty(Modified))
      MI->eraseFromParent();
  }
  return !Signs.empty();
}
