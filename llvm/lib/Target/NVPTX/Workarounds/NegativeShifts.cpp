//===- NegativeShifts.cpp - ptxas shifts zeros into a negative value ------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: if ptxas knows that the sign bit of x is set, and does not know all
// of x, it takes the bits that `shr.s32` shifts in to be zero. It then folds
// comparisons and masks of the result wrongly.
//
// Seen in: ptxas 12.9, 13.0 and 13.2, for every subtarget tried.
//
// Test: test/Workarounds/negative-shifts.ll.
//
// The operand is made opaque, unless ptxas cannot know that its sign bit is
// set:
//
//   or.b32  %n, %x, 0x80000000;      or.b32   %n, %x, 0x80000000;
//                              =>    prmt.b32 %o, %n, 0, 0x3210;
//   shr.s32 %r, %n, 3;               shr.s32  %r, %o, 3;
//
// Three sets overestimate what it can know. They take no account of the values
// of counters, so they hold for each copy of an unrolled loop.
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "Workarounds/LateConstants.h"
#include "Workarounds/OpaqueCopy.h"
#include "Workarounds/Workarounds.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;
using namespace llvm::ptxfold;
using namespace llvm::PTX;

static bool hasOpcode(const MachineInstr &MI, ArrayRef<unsigned> Opcodes) {
  return is_contained(Opcodes, MI.getOpcode());
}

static constexpr unsigned Ands[] = {AND_I16, AND_I32, AND_I64};
static constexpr unsigned Products[] = {MUL_I16, MUL_I32, MUL_I64, MUL_WIDE_S,
                                        MUL_WIDE_U};
static constexpr unsigned MultiplyAdds[] = {MAD_I16, MAD_I32, MAD_I64};
static constexpr unsigned LeftShifts[] = {SHL_I16, SHL_I32, SHL_I64};
static constexpr unsigned LogicalShifts[] = {SRL_I16, SRL_I32, SRL_I64};
static constexpr unsigned ArithmeticShifts[] = {SRA_I16, SRA_I32, SRA_I64};
static constexpr unsigned Inversions[] = {NOT_I16, NOT_I32, NOT_I64, NEG_I32,
                                          NEG_I64, SUB_I32, SUB_I64};

namespace {
class KnownSigns {
public:
  explicit KnownSigns(const MachineFunction &MF);

  bool mayBeKnownNegative(Register Reg) const { return Negative.contains(Reg); }

private:
  bool mayHaveKnownBit(const MachineInstr &MI, const RegisterSet &Found) const;
  bool mayHaveKnownOne(const MachineInstr &MI, const RegisterSet &Found) const;
  bool mayHaveKnownSign(const MachineInstr &MI, const RegisterSet &Found) const;
  bool mayBeAnything(const MachineInstr &MI) const;

  RegisterSet Tested;
  /// Each is a subset of the one before. ptxas may know some bit, know that
  /// some bit is set, and know that the sign bit is set.
  RegisterSet AnyBit, AnyOne, Negative;
};
} // namespace

KnownSigns::KnownSigns(const MachineFunction &MF)
    : Tested(findTestedForEquality(MF)) {
  auto Find = [&](auto Test) {
    return findResults(MF,
                       [&](const MachineInstr &MI, const RegisterSet &Found) {
                         return (this->*Test)(MI, Found);
                       });
  };
  AnyBit = Find(&KnownSigns::mayHaveKnownBit);
  AnyOne = Find(&KnownSigns::mayHaveKnownOne);
  Negative = Find(&KnownSigns::mayHaveKnownSign);
}

/// A value that a branch fixes is harmless until it supplies part of another.
bool KnownSigns::mayBeAnything(const MachineInstr &MI) const {
  return (MI.isInlineAsm() && isTransparent(MI) && !MI.all_uses().empty() &&
          !mentions(MI, "shfl")) ||
         mayAccessStack(MI) || mayCancel(MI) ||
         (hasOpcode(MI,
                    {OR_I16, OR_I32, OR_I64, SELP_I16, SELP_I32, SELP_I64}) &&
          usesAnyOf(MI, Tested));
}

bool KnownSigns::mayHaveKnownBit(const MachineInstr &MI,
                                 const RegisterSet &Found) const {
  auto IsKnown = [&](const MachineOperand &Use) {
    return Use.isImm() || Found.contains(Use.getReg());
  };
  if (mayBeAnything(MI))
    return true;
  // One term with no known bit hides the bits of the others.
  if (hasOpcode(MI, Inversions) ||
      hasOpcode(MI, {ADD_I16, ADD_I32, ADD_I64, XOR_I16, XOR_I32, XOR_I64}))
    return all_of(MI.uses(), IsKnown);
  if (hasOpcode(MI, MultiplyAdds))
    return IsKnown(MI.getOperand(3));
  if (MI.isCopy() || MI.isPHI() ||
      hasOpcode(MI, {UNPACK_I16, UNPACK_I32, TRUNC_I16_I32, TRUNC_I32_I64}))
    return usesAnyOf(MI, Found);
  return isTransparent(MI) ||
         hasOpcode(MI, {LD_I16_u8, LD_I32_u8, LD_I32_u16, LD_I64_u8, LD_I64_u16,
                        LD_I64_u32});
}

bool KnownSigns::mayHaveKnownOne(const MachineInstr &MI,
                                 const RegisterSet &Found) const {
  auto HasOne = [&](const MachineOperand &Use) {
    return Use.isImm() ? Use.getImm() != 0
                       : Use.isReg() && Found.contains(Use.getReg());
  };
  if (mayBeAnything(MI))
    return true;
  if (!definesAnyOf(MI, AnyBit) || !isTransparent(MI))
    return false;
  if (hasOpcode(MI, Ands) || hasOpcode(MI, Products))
    return all_of(MI.uses(), HasOne);
  if (hasOpcode(MI, MultiplyAdds))
    return all_of(drop_end(MI.uses()), HasOne) || HasOne(MI.getOperand(3));
  if (hasOpcode(MI, LeftShifts) || hasOpcode(MI, LogicalShifts) ||
      hasOpcode(MI, ArithmeticShifts))
    return HasOne(MI.getOperand(1));
  return hasOpcode(MI, Inversions) ||
         any_of(inputsOf(MI), [&](auto *Input) { return HasOne(*Input); });
}

bool KnownSigns::mayHaveKnownSign(const MachineInstr &MI,
                                  const RegisterSet &Found) const {
  auto IsNegative = [&](const MachineOperand &Use) {
    return Use.isImm() ? Use.getImm() < 0
                       : Use.isReg() && Found.contains(Use.getReg());
  };
  if (mayBeAnything(MI))
    return true;
  if (!definesAnyOf(MI, AnyOne) ||
      hasOpcode(MI, {ZEXT_I32_I16, ZEXT_I64_I16, ZEXT_I64_I32, MULHS_I32,
                     MULHU_I32, MULHS_I64, MULHU_I64}))
    return false;
  if (hasOpcode(MI, Ands))
    return all_of(MI.uses(), IsNegative);
  if (hasOpcode(MI, LogicalShifts) && MI.getOperand(2).isImm())
    return false;
  // These move no bit towards the sign, unless by a carry.
  if (forwardsOperand(MI) || MI.isMoveImmediate() ||
      hasOpcode(MI, LogicalShifts) || hasOpcode(MI, ArithmeticShifts) ||
      hasOpcode(MI, {OR_I16, OR_I32, OR_I64, XOR_I16, XOR_I32, XOR_I64, ADD_I16,
                     ADD_I32, ADD_I64, SMIN_I32, SMAX_I32, UMIN_I32, UMAX_I32}))
    return any_of(MI.uses(), IsNegative);
  return true;
}

bool ptxfold::guardNegativeShifts(MachineFunction &MF) {
  SmallVector<MachineInstr *> Shifts = instructionsWith(MF, {SRA_I16, SRA_I32});
  // ptxas has a rule of its own for a shift that leaves only the sign.
  erase_if(Shifts, [](const MachineInstr *MI) {
    return MI->getOperand(2).isImm() && MI->getOperand(2).getImm() == 31;
  });
  if (Shifts.empty())
    return false;

  KnownSigns Signs(MF);
  erase_if(Shifts, [&](const MachineInstr *MI) {
    const MachineOperand &Shifted = MI->getOperand(1);
    return !Shifted.isReg() || !Signs.mayBeKnownNegative(Shifted.getReg());
  });
  for (MachineInstr *MI : Shifts)
    makeUseOpaque(MI->getOperand(1));
  return !Shifts.empty();
}
