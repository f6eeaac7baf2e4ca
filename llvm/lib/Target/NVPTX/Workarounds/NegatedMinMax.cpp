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
// Seen in: ptxas 12.9 and 13.0, for sm_90, sm_100 and sm_103.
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
// loop that it unrolls. Where an operand could turn into a negation, and the
// operation could be fused with another, the result is made opaque instead.
// ptxas can then still fuse the subtraction with the first max.
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "Workarounds/LateConstants.h"
#include "Workarounds/OpaqueCopy.h"
#include "Workarounds/Workarounds.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace llvm::ptxfold;

static constexpr unsigned SignedMin[] = {PTX::SMIN_I16, PTX::SMIN_I32};
static constexpr unsigned SignedMax[] = {PTX::SMAX_I16, PTX::SMAX_I32};

namespace {
/// A value as a constant plus multiples of registers, modulo 2^16. Equal values
/// agree in those bits at every width.
class LinearForm {
public:
  /// Looks through \p Depth levels of operands.
  LinearForm(const MachineInstr &MI, const RegisterSet &Constants,
             unsigned Depth)
      : MRI(MI.getMF()->getRegInfo()), Constants(Constants) {
    IsLinear = addResult(MI, 1, Depth);
  }

  /// Whether the value is -x.
  bool isNegation() const {
    return IsLinear && !Constant && Terms.size() == 1 && !HasUnknownFactor &&
           Terms.front().second == MinusOne;
  }

  /// Whether constants in place of some registers could leave -x, or leave a
  /// member of \p Negations.
  bool mayBecomeNegation(const RegisterSet &Negations) const;

private:
  static constexpr uint16_t MinusOne = -1;

  bool addResult(const MachineInstr &MI, unsigned Scale, unsigned Depth);
  void addOperand(const MachineOperand &Op, unsigned Scale, unsigned Depth);
  bool addProduct(const MachineInstr &MI, unsigned Scale, unsigned Depth);

  const MachineRegisterInfo &MRI;
  const RegisterSet &Constants;
  SmallMapVector<Register, uint16_t, 4> Terms;
  uint16_t Constant = 0;
  /// Whether a term is multiplied by a register that may be a constant.
  bool HasUnknownFactor = false;
  bool IsLinear;
};
} // namespace

void LinearForm::addOperand(const MachineOperand &Op, unsigned Scale,
                            unsigned Depth) {
  if (Op.isImm()) {
    Constant += Scale * unsigned(Op.getImm());
    return;
  }
  const MachineInstr *Def = MRI.getVRegDef(Op.getReg());
  if (Def && Depth && addResult(*Def, Scale, Depth - 1))
    return;
  uint16_t &Coefficient = Terms[Op.getReg()];
  Coefficient += Scale;
  if (!Coefficient)
    Terms.erase(Op.getReg());
}

bool LinearForm::addProduct(const MachineInstr &MI, unsigned Scale,
                            unsigned Depth) {
  for (unsigned Index : {2, 1})
    if (const MachineOperand &Factor = MI.getOperand(Index); Factor.isImm()) {
      addOperand(MI.getOperand(3 - Index), Scale * Factor.getImm(), Depth);
      return true;
    }
  for (unsigned Index : {2, 1})
    if (Constants.contains(MI.getOperand(Index).getReg())) {
      HasUnknownFactor = true;
      addOperand(MI.getOperand(3 - Index), Scale, Depth);
      return true;
    }
  return false;
}

/// Returns false, and adds nothing, if \p MI is not linear.
bool LinearForm::addResult(const MachineInstr &MI, unsigned Scale,
                           unsigned Depth) {
  auto Add = [&](unsigned Index, unsigned By) {
    addOperand(MI.getOperand(Index), By, Depth);
    return true;
  };
  switch (MI.getOpcode()) {
  case PTX::COPY:
    return Add(1, Scale);
  case PTX::NEG_I32:
    return Add(1, -Scale);
  case PTX::ADD_I16:
  case PTX::ADD_I32:
    return Add(1, Scale) && Add(2, Scale);
  case PTX::SUB_I16:
  case PTX::SUB_I32:
    return Add(1, Scale) && Add(2, -Scale);
  case PTX::MUL_I16:
  case PTX::MUL_I32:
    return addProduct(MI, Scale, Depth);
  case PTX::MAD_I16:
  case PTX::MAD_I32:
    return addProduct(MI, Scale, Depth) && Add(3, Scale);
  default:
    return false;
  }
}

bool LinearForm::mayBecomeNegation(const RegisterSet &Negations) const {
  auto IsVariable = [&](const auto &T) { return !Constants.contains(T.first); };
  size_t Variables = count_if(Terms, IsVariable);
  if (!IsLinear || HasUnknownFactor)
    return IsLinear;
  if (Variables > 1 || (Constant && Terms.size() == 1))
    return false;
  return any_of(Terms, [&](const auto &T) {
    return (!Variables || IsVariable(T)) &&
           (T.second == MinusOne ||
            (T.second == 1 && Negations.contains(T.first)));
  });
}

/// Whether \p MI is a copy when one of its two operands is the right constant.
static bool hasIdentityOperand(const MachineInstr &MI) {
  return is_contained({PTX::AND_I16, PTX::AND_I32, PTX::OR_I16, PTX::OR_I32,
                       PTX::XOR_I16, PTX::XOR_I32, PTX::SHL_I16, PTX::SHL_I32,
                       PTX::SRA_I16, PTX::SRA_I32, PTX::SRL_I16, PTX::SRL_I32,
                       PTX::ADD_I16, PTX::ADD_I32, PTX::SUB_I16, PTX::SUB_I32,
                       PTX::SHF_LEFT, PTX::SHF_RIGHT},
                      MI.getOpcode());
}

/// The negated value may itself be a sum, so every depth is tried.
static bool anyLinearForm(const MachineInstr &MI, const RegisterSet &Constants,
                          function_ref<bool(const LinearForm &)> Test) {
  constexpr unsigned MaxDepth = 4;
  return any_of(seq(MaxDepth + 1), [&](unsigned Depth) {
    return Test(LinearForm(MI, Constants, Depth));
  });
}

static RegisterSet findNegations(const MachineFunction &MF) {
  const RegisterSet NoConstants;
  return findResults(MF, [&](const MachineInstr &MI, const RegisterSet &Found) {
    return (keepsLowBits(MI) && usesAnyOf(MI, Found)) ||
           MI.getOpcode() == PTX::NEG_I64 ||
           anyLinearForm(MI, NoConstants, std::mem_fn(&LinearForm::isNegation));
  });
}

static RegisterSet findPossibleNegations(const MachineFunction &MF) {
  RegisterSet Constants = findLateConstants(MF);
  return findResults(MF, [&](const MachineInstr &MI, const RegisterSet &Found) {
    if (MI.isInlineAsm() || mayAccessStack(MI))
      return true;
    if (keepsLowBits(MI) ||
        (hasIdentityOperand(MI) && usesAnyOf(MI, Constants)))
      if (usesAnyOf(MI, Found))
        return true;
    return anyLinearForm(MI, Constants, [&](const LinearForm &Form) {
      return Form.mayBecomeNegation(Found);
    });
  });
}

/// The registers that ptxas may see as an operand of one of \p Opcodes. ptxas
/// also turns a signed comparison and a select into a min or a max.
static RegisterSet findOperandsOf(const MachineFunction &MF,
                                  ArrayRef<unsigned> Opcodes) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  auto IsSelect = [](const MachineInstr &MI) {
    return is_contained({PTX::SELP_I16, PTX::SELP_I32}, MI.getOpcode());
  };
  auto IsSink = [&](const MachineOperand &Use) {
    const MachineInstr &MI = *Use.getParent();
    if (is_contained({PTX::SETP_lt_s16, PTX::SETP_le_s16, PTX::SETP_gt_s16,
                      PTX::SETP_ge_s16, PTX::SETP_lt_s32, PTX::SETP_le_s32,
                      PTX::SETP_gt_s32, PTX::SETP_ge_s32},
                     MI.getOpcode()))
      return any_of(MRI.use_nodbg_instructions(Use.getReg()),
                    [&](const MachineInstr &User) {
                      return IsSelect(User) || User.isPHI();
                    });
    return is_contained(Opcodes, MI.getOpcode()) || MI.isInlineAsm() ||
           mayAccessStack(MI);
  };
  return findSources(MF, IsSink, keepsLowBits);
}

/// ptxas may also fuse a min or a max that is in inline assembly.
static bool hasMinOrMax(const MachineInstr &MI) {
  if (!MI.isInlineAsm())
    return true;
  StringRef Text = MI.getOperand(InlineAsm::MIOp_AsmString).getSymbolName();
  return Text.contains("min.") || Text.contains("max.");
}

bool ptxfold::guardNegatedMinMax(MachineFunction &MF) {
  SmallVector<MachineInstr *> Users =
      instructionsWith(MF, {PTX::SMIN_I16, PTX::SMIN_I32, PTX::SMAX_I16,
                            PTX::SMAX_I32, PTX::UMIN_I16, PTX::UMIN_I32,
                            PTX::UMAX_I16, PTX::UMAX_I32, PTX::INLINEASM});
  erase_if(Users, [](const MachineInstr *MI) { return !hasMinOrMax(*MI); });
  if (Users.empty())
    return false;

  bool Changed = false;
  RegisterSet Negations = findNegations(MF);
  for (MachineInstr *MI : Users)
    for (MachineOperand &Use : MI->all_uses())
      if (Negations.contains(Use.getReg())) {
        makeUseOpaque(Use);
        Changed = true;
      }

  RegisterSet Possible = findPossibleNegations(MF);
  erase_if(Users, [&](MachineInstr *MI) { return !usesAnyOf(*MI, Possible); });
  for (ArrayRef<unsigned> Opcodes :
       {ArrayRef(SignedMin), ArrayRef(SignedMax)}) {
    if (Users.empty())
      break;
    RegisterSet Fusable = findOperandsOf(MF, Opcodes);
    for (MachineInstr *MI : Users)
      if (is_contained(Opcodes, MI->getOpcode()) &&
          Fusable.contains(MI->getOperand(0).getReg())) {
        makeResultOpaque(*MI);
        Changed = true;
      }
  }
  return Changed;
}
