//===- LateConstants.cpp - Values that ptxas may find constant ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workarounds/LateConstants.h"
#include "MCTargetDesc/MCTargetDesc.h"
#include "Support/AddressSpaces.h"
#include "Workarounds/OpaqueCopy.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace llvm::ptxfold;

bool ptxfold::mayAccessStack(const MachineInstr &MI) {
  return MI.getMF()->getFrameInfo().hasStackObjects() &&
         any_of(MI.memoperands(), [](const MachineMemOperand *Memory) {
           return spacesMayOverlap(Memory->getAddrSpace(), Space::Local);
         });
}

bool ptxfold::storesToStack(const MachineInstr &MI) {
  return MI.mayStore() && mayAccessStack(MI);
}

/// Unlike usesAnyOf(), this ignores the address of a store.
static bool hasInputIn(const MachineInstr &MI, const RegisterSet &Registers) {
  return any_of(inputsOf(MI), [&](const MachineOperand *Input) {
    return Input->isReg() && Registers.contains(Input->getReg());
  });
}

bool ptxfold::isTransparent(const MachineInstr &MI) {
  return !computesWithFloats(MI) &&
         (MI.isInlineAsm() ||
          (!MI.mayLoadOrStore() && !MI.isConvergent() && !MI.isCompare() &&
           !MI.isTerminator() && !isOpaqueCopy(MI)));
}

bool ptxfold::mayBecomeCopy(const MachineInstr &MI,
                            const RegisterSet &Constants) {
  using namespace PTX;
  // Terms can cancel, and a mask can do nothing, without any new constant.
  constexpr unsigned Always[] = {
      UNPACK_I32, PACK_I32, AND_I16, AND_I32, AND_I64, ADD_I16, ADD_I32,
      ADD_I64,    SUB_I32,  SUB_I64, MAD_I16, MAD_I32, MAD_I64};
  constexpr unsigned HaveIdentity[] = {
      MUL_I16,  MUL_I32,  MUL_I64,  OR_I16,   OR_I32,   OR_I64,   XOR_I16,
      XOR_I32,  XOR_I64,  SHL_I16,  SHL_I32,  SHL_I64,  SRA_I16,  SRA_I32,
      SRA_I64,  SRL_I16,  SRL_I32,  SRL_I64,  SMIN_I32, SMAX_I32, SMIN_I64,
      SMAX_I64, UMIN_I32, UMAX_I32, UMIN_I64, UMAX_I64, SHF_LEFT, SHF_RIGHT};
  return keepsLowBits(MI) || is_contained(Always, MI.getOpcode()) ||
         (is_contained(HaveIdentity, MI.getOpcode()) &&
          !MI.getOperand(MI.getNumOperands() - 1).isImm() &&
          usesAnyOf(MI, Constants));
}

RegisterSet
ptxfold::findLateCopies(const MachineFunction &MF, const RegisterSet &Constants,
                        function_ref<bool(const MachineInstr &)> IsSeed) {
  return findResultsThroughStack(MF, [&](const MachineInstr &MI,
                                         const RegisterSet &Found) {
    return IsSeed(MI) || ((mayBecomeCopy(MI, Constants) || storesToStack(MI)) &&
                          hasInputIn(MI, Found));
  });
}

RegisterSet ptxfold::findTestedForEquality(
    const MachineFunction &MF,
    function_ref<bool(const MachineOperand &)> IsBound) {
  using namespace PTX;
  RegisterSet Conditions = findSources(
      MF, [](const MachineOperand &Use) { return Use.getParent()->isBranch(); },
      [](const MachineInstr &MI) {
        return MI.isPHI() || MI.isCopy() ||
               is_contained({AND_I1, OR_I1, XOR_I1, NOT_I1}, MI.getOpcode());
      });
  auto IsTested = [&](const MachineOperand &Use) {
    const MachineInstr &MI = *Use.getParent();
    return (is_contained(EqualTests, MI.getOpcode()) ||
            is_contained(UnequalTests, MI.getOpcode())) &&
           definesAnyOf(MI, Conditions) &&
           (!IsBound || IsBound(MI.getOperand(3 - Use.getOperandNo())));
  };
  return findSources(MF, IsTested, keepsLowBits);
}

RegisterSet ptxfold::findResultsThroughStack(
    const MachineFunction &MF,
    function_ref<bool(const MachineInstr &, const RegisterSet &)> Qualifies) {
  bool OnStack = false;
  auto OrReloads = [&](const MachineInstr &MI, const RegisterSet &Found) {
    bool Qualified = Qualifies(MI, Found);
    OnStack |= Qualified && storesToStack(MI);
    return Qualified || (OnStack && mayAccessStack(MI));
  };
  RegisterSet Found = findResults(MF, OrReloads);
  // The first search may have passed a load before it came to the store.
  return OnStack ? findResults(MF, OrReloads) : Found;
}

RegisterSet
ptxfold::findDerived(const MachineFunction &MF,
                     function_ref<bool(const MachineInstr &)> IsSeed,
                     function_ref<bool(const MachineInstr &)> Stops) {
  return findResultsThroughStack(
      MF, [&](const MachineInstr &MI, const RegisterSet &Found) {
        bool Passes = isTransparent(MI) || storesToStack(MI);
        return !(Stops && Stops(MI)) &&
               (IsSeed(MI) || (Passes && hasInputIn(MI, Found)));
      });
}

SmallVector<Register>
ptxfold::commonSources(const MachineInstr &MI,
                       function_ref<bool(const MachineInstr &)> PassesThrough) {
  constexpr size_t Limit = 16;
  if (!MI.getOperand(1).isReg() || !MI.getOperand(2).isReg())
    return {};
  auto SourcesOf = [&](unsigned Index) {
    SmallSetVector<Register, Limit> Found;
    Found.insert(MI.getOperand(Index).getReg());
    for (size_t Next = 0; Next < std::min(Found.size(), Limit); ++Next)
      if (const MachineInstr *Def =
              MI.getMF()->getRegInfo().getVRegDef(Found[Next]);
          Def && PassesThrough(*Def))
        for (const MachineOperand &Use : Def->all_uses())
          if (Use.getReg().isVirtual())
            Found.insert(Use.getReg());
    return Found;
  };
  auto First = SourcesOf(1), Second = SourcesOf(2);
  Second.remove_if([&](Register Reg) { return !First.contains(Reg); });
  return SmallVector<Register>(Second.getArrayRef());
}

bool ptxfold::mayCancel(const MachineInstr &MI) {
  return is_contained({PTX::SUB_I32, PTX::SUB_I64}, MI.getOpcode()) &&
         !commonSources(MI, isTransparent).empty();
}

static bool mayBeConstant(const MachineInstr &MI,
                          const RegisterSet &Constants) {
  auto IsConstant = [&](const MachineOperand &Use) {
    return Use.isImm() || (Use.isReg() && Constants.contains(Use.getReg()));
  };
  if (MI.mayLoadOrStore() && !MI.isInlineAsm())
    return mayAccessStack(MI);
  if (MI.isInlineAsm() && isTransparent(MI))
    return true;
  // A select's condition is its last operand.
  if (forwardsOperand(MI))
    return any_of(drop_end(MI.uses(), !MI.isCopy() && !MI.isPHI()), IsConstant);

  switch (MI.getOpcode()) {
  case PTX::ADD_I16:
  case PTX::ADD_I32:
  case PTX::ADD_I64:
  case PTX::XOR_I16:
  case PTX::XOR_I32:
  case PTX::XOR_I64:
    return all_of(MI.uses(), IsConstant);
  case PTX::SUB_I32:
  case PTX::SUB_I64:
    return all_of(MI.uses(), IsConstant) || mayCancel(MI);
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
    return !isOpaqueCopy(MI) && !MI.isImplicitDef() &&
           (MI.all_uses().empty() || any_of(MI.all_uses(), IsConstant));
  }
}

RegisterSet ptxfold::findLateConstants(const MachineFunction &MF,
                                       bool ThroughFloats) {
  RegisterSet Tested = findTestedForEquality(MF);
  return findResults(MF, [&](const MachineInstr &MI, const RegisterSet &Found) {
    return (ThroughFloats || !computesWithFloats(MI)) &&
           (mayBeConstant(MI, Found) || definesAnyOf(MI, Tested));
  });
}
