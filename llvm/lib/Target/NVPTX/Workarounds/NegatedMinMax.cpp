//===- NegatedMinMax.cpp - ptxas drops a negation in a max ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: when ptxas fuses two signed `max` (or two `min`) into one VIMNMX3,
// it drops a negation on an operand of the first, so max(max(a, -b), c) becomes
// max(a, b, c). 16-bit operations are affected too.
//
// Seen in: ptxas 12.9, 13.0 and 13.2, for sm_90, sm_100 and sm_103.
//
// Test: test/Workarounds/negated-min-max.ll.
//
// The workaround puts an opaque copy between a negation and any min or max,
// signed or unsigned:
//
//   neg.s32 %n, %b;              neg.s32  %n, %b;
//                          =>    prmt.b32 %o, %n, 0, 0x3210;
//   max.s32 %m, %a, %n;          max.s32  %m, %a, %o;
//
// ptxas also makes negations of its own: `i - b` is one in the first copy of a
// loop that it unrolls. So the result of a signed max is made opaque if
// anything was subtracted on the way to an operand, and another max depends on
// it. ptxas can then still fuse the subtraction with the first max.
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "Workarounds/LateConstants.h"
#include "Workarounds/OpaqueCopy.h"
#include "Workarounds/Workarounds.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace llvm::ptxfold;

static constexpr unsigned SignedMin[] = {PTX::SMIN_I16, PTX::SMIN_I32};
static constexpr unsigned SignedMax[] = {PTX::SMAX_I16, PTX::SMAX_I32};

static bool isMinOrMax(const MachineInstr &MI) {
  return is_contained({PTX::SMIN_I16, PTX::SMIN_I32, PTX::SMAX_I16,
                       PTX::SMAX_I32, PTX::UMIN_I16, PTX::UMIN_I32,
                       PTX::UMAX_I16, PTX::UMAX_I32},
                      MI.getOpcode()) ||
         (MI.isInlineAsm() && (mentions(MI, "min.") || mentions(MI, "max.")));
}

static bool isNegation(const MachineInstr &MI) {
  auto Is = [&](unsigned Index, int64_t Value) {
    return MI.getOperand(Index).isImm() &&
           MI.getOperand(Index).getImm() == Value;
  };
  switch (MI.getOpcode()) {
  case PTX::NEG_I32:
  case PTX::NEG_I64:
    return true;
  case PTX::SUB_I32:
  case PTX::SUB_I64:
    return Is(1, 0);
  case PTX::MUL_I16:
  case PTX::MUL_I32:
  case PTX::MUL_I64:
    return Is(1, -1) || Is(2, -1);
  default:
    return false;
  }
}

/// Whether \p MI may give a variable a negative coefficient.
static bool maySubtract(const MachineInstr &MI, const RegisterSet &Constants) {
  auto MayBeNegative = [&](unsigned Index) {
    const MachineOperand &Factor = MI.getOperand(Index);
    return Factor.isImm() ? Factor.getImm() < 0
                          : Constants.contains(Factor.getReg());
  };
  switch (MI.getOpcode()) {
  case PTX::SUB_I32:
  case PTX::SUB_I64:
    return MI.getOperand(2).isReg();
  case PTX::MUL_I16:
  case PTX::MUL_I32:
  case PTX::MUL_I64:
  case PTX::MAD_I16:
  case PTX::MAD_I32:
  case PTX::MAD_I64:
  case PTX::MUL_WIDE_S:
  case PTX::MUL_WIDE_U:
    return MayBeNegative(1) || MayBeNegative(2);
  default:
    return isNegation(MI) ||
           (MI.isInlineAsm() && (mentions(MI, "neg.") || mentions(MI, "sub") ||
                                 mentions(MI, "mul") || mentions(MI, "mad")));
  }
}

/// The registers on which an operand of one of \p Opcodes depends. ptxas also
/// turns a signed comparison and a select into a min or a max.
static RegisterSet findOperandsOf(const MachineFunction &MF,
                                  ArrayRef<unsigned> Opcodes) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  auto IsSink = [&](const MachineOperand &Use) {
    const MachineInstr &MI = *Use.getParent();
    if (is_contained({PTX::SETP_lt_s16, PTX::SETP_le_s16, PTX::SETP_gt_s16,
                      PTX::SETP_ge_s16, PTX::SETP_lt_s32, PTX::SETP_le_s32,
                      PTX::SETP_gt_s32, PTX::SETP_ge_s32},
                     MI.getOpcode()))
      return any_of(MRI.use_nodbg_instructions(Use.getReg()), forwardsOperand);
    return is_contained(Opcodes, MI.getOpcode()) ||
           (MI.isInlineAsm() && isMinOrMax(MI)) || storesToStack(MI);
  };
  return findSources(MF, IsSink, [&](const MachineInstr &MI) {
    return isTransparent(MI) && !is_contained(Opcodes, MI.getOpcode()) &&
           !(MI.isInlineAsm() && isMinOrMax(MI));
  });
}

bool ptxfold::guardNegatedMinMax(MachineFunction &MF) {
  SmallVector<MachineInstr *> Users = instructionsWhere(MF, isMinOrMax);
  if (Users.empty())
    return false;

  bool Changed = false;
  RegisterSet Negations =
      findResults(MF, [](const MachineInstr &MI, const RegisterSet &Found) {
        return isNegation(MI) || (keepsLowBits(MI) && usesAnyOf(MI, Found));
      });
  for (MachineInstr *MI : Users)
    for (MachineOperand &Use : MI->all_uses())
      if (Negations.contains(Use.getReg())) {
        makeUseOpaque(Use);
        Changed = true;
      }

  RegisterSet Constants = findLateConstants(MF);
  for (ArrayRef<unsigned> Opcodes :
       {ArrayRef(SignedMin), ArrayRef(SignedMax)}) {
    RegisterSet Fusable = findOperandsOf(MF, Opcodes);
    auto IsFirstOfTwo = [&](const MachineInstr &MI) {
      return is_contained(Opcodes, MI.getOpcode()) && definesAnyOf(MI, Fusable);
    };
    // Such an operation is made opaque if a difference reaches it, so none
    // passes through.
    RegisterSet Differences = findDerived(
        MF, [&](const MachineInstr &MI) { return maySubtract(MI, Constants); },
        IsFirstOfTwo);
    for (MachineInstr *MI : instructionsWhere(MF, IsFirstOfTwo))
      if (usesAnyOf(*MI, Differences)) {
        makeResultOpaque(*MI);
        Changed = true;
      }
  }
  return Changed;
}
