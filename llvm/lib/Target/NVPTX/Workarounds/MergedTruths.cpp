//===- MergedTruths.cpp - ptxas takes 1.0f for -1 -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: where a register is 0x3f800000 on one path and 0xffffffff on
// another, ptxas takes both for one constant. They are the two forms of a true
// `set`. The words of a 64-bit value and the slots of the stack are affected
// too.
//
// Seen in: ptxas 12.9, 13.0 and 13.2, for every subtarget tried.
//
// Test: test/Workarounds/merged-truths.ll.
//
// If one input of a phi may become 1.0f and another -1, the inputs of one kind
// are made opaque. The stores to the stack count as the inputs of one phi.
//
//   %r = phi 0x3f800000, -1    =>    %o = an opaque copy of 0x3f800000
//                                    %r = phi %o, -1
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/FoldImmediates.h"
#include "Machine/RegisterInfo.h"
#include "Workarounds/LateConstants.h"
#include "Workarounds/OpaqueCopy.h"
#include "Workarounds/Workarounds.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace llvm::ptxfold;

static constexpr uint32_t FloatOne = 0x3f800000, AllOnes = UINT32_MAX;

static bool isWord(const MachineOperand &Op, uint32_t Word) {
  return Op.isImm() && (Lo_32(Op.getImm()) == Word ||
                        (immediateClass(Op) == &PTX::B64RegClass &&
                         Hi_32(Op.getImm()) == Word));
}

/// The operands that \p MI may put in its result or in memory as they are.
static auto valuesOf(const MachineInstr &MI) {
  return make_filter_range(MI.uses(), [&MI](const MachineOperand &Op) {
    return !MI.mayStore() || takesImmediate(Op);
  });
}

/// Whether \p MI can make a number as large as 1.0f out of small ones.
static bool makesLargeNumber(const MachineInstr &MI) {
  using namespace PTX;
  constexpr int64_t Large = 1 << 16;
  if (is_contained({SHL_I32, SHL_I64}, MI.getOpcode()))
    return !MI.getOperand(2).isImm() || MI.getOperand(2).getImm() >= 16;
  return computesWithFloats(MI) || MI.isInlineAsm() ||
         is_contained({SITOFP_F32_I16, SITOFP_F32_I32, SITOFP_F32_I64,
                       UITOFP_F32_I16, UITOFP_F32_I32, UITOFP_F32_I64, PACK_I16,
                       PRMT, BREV_I32, SHF_LEFT, SHF_RIGHT},
                      MI.getOpcode()) ||
         (MI.getOpcode() == INTRINSIC_PURE && !MI.all_uses().empty()) ||
         any_of(valuesOf(MI), [&](const MachineOperand &Op) {
           return Op.isImm() && (Op.getImm() >= Large || Op.getImm() < -Large);
         });
}

/// Divisions by a constant have large operands and small results.
static bool makesSmallNumber(const MachineInstr &MI) {
  return is_contained({PTX::MULHS_I32, PTX::MULHU_I32, PTX::MULHS_I64,
                       PTX::MULHU_I64, PTX::FPTOSI_I32_F32, PTX::FPTOUI_I32_F32,
                       PTX::FPTOSI_I32_F64, PTX::FPTOUI_I32_F64},
                      MI.getOpcode());
}

namespace {
/// The operands that ptxas may find to be one word.
class WordFinder {
public:
  /// \p MayCompute says whether arithmetic on constants may give \p Word.
  WordFinder(const MachineFunction &MF, uint32_t Word,
             const RegisterSet &Constants,
             function_ref<bool(const MachineInstr &)> MayCompute);

  bool contains(const MachineOperand &Op) const { return isIn(Op, Registers); }

private:
  bool isIn(const MachineOperand &Op, const RegisterSet &Set) const {
    return Op.isReg() ? Set.contains(Op.getReg()) : isWord(Op, Word);
  }

  uint32_t Word;
  RegisterSet Registers;
};
} // namespace

WordFinder::WordFinder(const MachineFunction &MF, uint32_t Word,
                       const RegisterSet &Constants,
                       function_ref<bool(const MachineInstr &)> MayCompute)
    : Word(Word) {
  RegisterSet Tested = findTestedForEquality(
      MF, [&](const MachineOperand &Op) { return isWord(Op, Word); });
  Registers = findResultsThroughStack(MF, [&](const MachineInstr &MI,
                                              const RegisterSet &Found) {
    if (definesAnyOf(MI, Tested))
      return true;
    if (MI.isMoveImmediate() || forwardsOperand(MI) || MI.mayStore())
      return (!MI.mayStore() || mayAccessStack(MI)) &&
             any_of(valuesOf(MI),
                    [&](const MachineOperand &Op) { return isIn(Op, Found); });
    return definesAnyOf(MI, Constants) && MayCompute(MI);
  });
}

/// The inputs of each phi of 32 or 64 bits, and the values stored to the stack.
static auto findMerges(MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  auto HasWords = [&](const MachineOperand &Op) {
    return is_contained({&PTX::B32RegClass, &PTX::B64RegClass},
                        Op.isReg() ? MRI.getRegClass(Op.getReg())
                                   : immediateClass(Op));
  };
  SmallVector<SmallVector<MachineOperand *, 2>> Merges(1);
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      if (MI.isPHI() && HasWords(MI.getOperand(0)))
        append_range(Merges.emplace_back(), make_pointer_range(MI.all_uses()));
      else if (MI.mayStore() && mayAccessStack(MI))
        for (MachineOperand &Op : MI.uses())
          if (takesImmediate(Op) && HasWords(Op))
            Merges[0].push_back(&Op);
  erase_if(Merges, [](const auto &Inputs) { return Inputs.size() < 2; });
  return Merges;
}

bool ptxfold::guardMergedTruths(MachineFunction &MF) {
  auto Merges = findMerges(MF);
  if (Merges.empty())
    return false;

  RegisterSet Constants = findLateConstants(MF);
  RegisterSet Large = findDerived(
      MF,
      [&](const MachineInstr &MI) {
        return (definesAnyOf(MI, Constants) || MI.mayStore()) &&
               makesLargeNumber(MI);
      },
      makesSmallNumber);
  WordFinder Ones(MF, FloatOne, Constants, [&](const MachineInstr &MI) {
    return !MI.mayLoad() && definesAnyOf(MI, Large);
  });
  // Floating-point arithmetic gives another NaN.
  WordFinder Masks(MF, AllOnes, Constants, isTransparent);

  bool Changed = false;
  for (ArrayRef<MachineOperand *> Inputs : Merges) {
    auto Among = [&](const WordFinder &Kind) {
      return filter_to_vector(
          Inputs, [&](const MachineOperand *Op) { return Kind.contains(*Op); });
    };
    auto Few = Among(Ones), Many = Among(Masks);
    if (Few.size() > Many.size())
      std::swap(Few, Many);
    // One input cannot be both at once.
    if (Few.empty() || (Many.size() == 1 && Few == Many))
      continue;
    for (MachineOperand *Input : Few)
      makeUseOpaque(*Input);
    Changed = true;
  }
  return Changed;
}
