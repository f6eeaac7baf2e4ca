//===- WideScales.cpp - ptxas drops a multiple of 2^32 --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: ptxas multiplies out nested 64-bit sums and products with 32-bit
// coefficients. A term whose coefficient reaches a multiple of 2^32 vanishes,
// as in the fifth trip of an unrolled `h = h * 256 + a`.
//
// Seen in: ptxas 12.9, 13.0 and 13.2, for every subtarget tried.
//
// Test: test/Workarounds/wide-scales.ll.
//
// Each register gets a scale: the most factors of two that any term has
// gathered on its way there. An operand is made opaque where a scale would grow
// to 32. In a loop it grows with every trip, so the number of trips does not
// matter.
//
//   loop:                                loop:
//                                  =>      %o = an opaque copy of %h
//     mad.lo.s64 %h, %h, 256, %a;          mad.lo.s64 %h, %o, 256, %a;
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "Workarounds/LateConstants.h"
#include "Workarounds/OpaqueCopy.h"
#include "Workarounds/Workarounds.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace llvm::ptxfold;

static constexpr unsigned Limit = 32;
/// The guess for a factor that ptxas may find to be constant.
static constexpr unsigned CounterScale = 8;

static bool isProduct(const MachineInstr &MI) {
  return is_contained(
      {PTX::MUL_I64, PTX::MAD_I64, PTX::MUL_WIDE_S, PTX::MUL_WIDE_U},
      MI.getOpcode());
}

static bool isSum(const MachineInstr &MI) {
  return is_contained({PTX::ADD_I64, PTX::SUB_I64}, MI.getOpcode());
}

/// Whether \p MI is linear in an operand of 64 bits, or may become a copy of
/// it.
static bool isLinear(const MachineInstr &MI) {
  using namespace PTX;
  // A mask or a shift by a literal stays what it is.
  if (is_contained({AND_I64, OR_I64, XOR_I64, SRL_I64, SRA_I64, UMIN_I64,
                    UMAX_I64, SMIN_I64, SMAX_I64},
                   MI.getOpcode()))
    return MI.getOperand(2).isReg();
  return isSum(MI) || isProduct(MI) || forwardsOperand(MI) ||
         mentions(MI, "nvvm.move.") ||
         is_contained({SHL_I64, NEG_I64, UNPACK_I32, PACK_I32}, MI.getOpcode());
}

namespace {
class Scales {
public:
  explicit Scales(const MachineFunction &MF)
      : Constants(findLateConstants(MF)) {}

  /// Returns whether the scale of \p MI's result has grown.
  bool update(MachineInstr &MI);

  SmallSetVector<MachineOperand *, 4> Cuts;

private:
  unsigned gainOf(const MachineOperand &Use) const;

  RegisterSet Constants;
  DenseMap<Register, unsigned> Known;
};
} // namespace

/// The factors of two by which its instruction may scale \p Use.
unsigned Scales::gainOf(const MachineOperand &Use) const {
  const MachineInstr &MI = *Use.getParent();
  bool Shifts = MI.getOpcode() == PTX::SHL_I64;
  if (Shifts ? Use.getOperandNo() != 1
             : !isProduct(MI) || Use.getOperandNo() == 3)
    return 0;
  const MachineOperand &Other = MI.getOperand(3 - Use.getOperandNo());
  if (Other.isImm())
    return Shifts ? Other.getImm() : countr_zero(uint64_t(Other.getImm()));
  if (!Constants.contains(Other.getReg()))
    return 0;
  return Shifts ? Limit - 1 : CounterScale;
}

bool Scales::update(MachineInstr &MI) {
  unsigned Scale = 0;
  auto Gather = [&](MachineOperand &Use, unsigned Before, unsigned Gain) {
    if (Before && Gain && Before + Gain >= Limit)
      Cuts.insert(&Use);
    Scale = std::max(Scale, Gain + (Cuts.contains(&Use) ? 0 : Before));
  };
  for (MachineOperand &Use : MI.all_uses())
    Gather(Use, Known.lookup(Use.getReg()), gainOf(Use));
  // A term that is in both operands of a sum may be doubled.
  auto IsStraight = [](const MachineInstr &Def) {
    return !Def.isPHI() && isLinear(Def);
  };
  if (isSum(MI))
    for (Register Term : commonSources(MI, IsStraight))
      Gather(MI.getOperand(2), Known.lookup(Term), 1);

  Register Result = MI.getOperand(0).getReg();
  Scale = std::min(Scale, Limit);
  if (Scale <= Known.lookup(Result))
    return false;
  Known[Result] = Scale;
  return true;
}

bool ptxfold::guardWideScales(MachineFunction &MF) {
  Scales Found(MF);
  SmallVector<MachineInstr *> Worklist = instructionsWhere(MF, isLinear);
  std::reverse(Worklist.begin(), Worklist.end());
  while (!Worklist.empty())
    if (MachineInstr &MI = *Worklist.pop_back_val(); Found.update(MI))
      for (MachineInstr &User :
           MF.getRegInfo().use_nodbg_instructions(MI.getOperand(0).getReg()))
        if (isLinear(User))
          Worklist.push_back(&User);
  for (MachineOperand *Use : Found.Cuts)
    makeUseOpaque(*Use);
  return !Found.Cuts.empty();
}
