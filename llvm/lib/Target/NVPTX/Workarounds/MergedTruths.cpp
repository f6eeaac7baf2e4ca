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
// If one input of a phi or a select may become 1.0f and another -1, the inputs
// of one kind are made opaque. The stores to the stack count as one phi's
// inputs.
//
//   %r = phi 0x3f800000, -1    =>    %o = an opaque copy of 0x3f800000
//                                    %r = phi %o, -1
//
//===----------------------------------------------------------------------===//

#include "Analysis/AssemblyText.h"
#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/MachinePasses.h"
#include "Machine/RegisterInfo.h"
#include "Workarounds/LateConstants.h"
#include "Workarounds/OpaqueCopy.h"
#include "Workarounds/Workarounds.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace llvm::ptxfold;

static constexpr uint32_t FloatOne = 0x3f800000, AllOnes = UINT32_MAX,
                          SignBit = 0x80000000;

static bool isWord(const MachineOperand &Op, uint32_t Word) {
  return Op.isImm() && (Lo_32(Op.getImm()) == Word ||
                        (immediateClass(Op) == &PTX::B64RegClass &&
                         Hi_32(Op.getImm()) == Word));
}

static bool hasLiteral(const MachineInstr &MI,
                       function_ref<bool(int64_t)> Test) {
  return any_of(inputsOf(MI), [&](const MachineOperand *Input) {
    return Input->isImm() && Test(Input->getImm());
  });
}

/// Whether \p MI gives a float, or puts an integer where an exponent is.
static bool mayMakeFloat(const MachineInstr &MI) {
  constexpr int FractionBits = 23;
  bool IsShift = is_contained({PTX::SHL_I32, PTX::SHL_I64}, MI.getOpcode());
  return computesWithFloats(MI) || hasLiteral(MI, [&](uint32_t Word) {
           return (IsShift && Word % 32 == FractionBits) ||
                  (int32_t(Word) > 0 && countr_zero(Word) >= FractionBits);
         });
}

/// Whether \p MI can bring a number as large as 1.0f into a computation.
static bool mayMakeLarge(const MachineInstr &MI) {
  constexpr unsigned SmallBits = 16;
  if (is_contained({PTX::SHL_I32, PTX::SHL_I64}, MI.getOpcode()) &&
      (MI.getOperand(2).isReg() || MI.getOperand(2).getImm() >= SmallBits))
    return true;
  return is_contained({PTX::BREV_I32, PTX::PRMT, PTX::PACK_I16, PTX::SHF_LEFT,
                       PTX::SHF_RIGHT},
                      MI.getOpcode()) ||
         hasLiteral(MI,
                    [](int64_t Literal) { return !isInt<SmallBits>(Literal); });
}

/// A division by a constant has a large operand and a small result.
static bool makesSmall(const MachineInstr &MI) {
  using namespace PTX;
  return MI.isCompare() ||
         is_contained({FPTOSI_I32_F32, FPTOUI_I32_F32, FPTOSI_I64_F32,
                       FPTOUI_I64_F32, FPTOSI_I32_F64, FPTOUI_I32_F64,
                       FPTOSI_I64_F64, FPTOUI_I64_F64, MULHS_I32, MULHU_I32,
                       MULHS_I64, MULHU_I64},
                      MI.getOpcode());
}

/// Whether \p MI is a product, or a sum that a loop feeds into both its terms.
static bool scales(const MachineInstr &MI) {
  using namespace PTX;
  if (is_contained({ADD_I32, ADD_I64, SUB_I32, SUB_I64}, MI.getOpcode()))
    return is_contained(commonSources(MI, isTransparent),
                        MI.getOperand(0).getReg());
  return is_contained({SHL_I32, SHL_I64, MUL_I32, MUL_I64, MAD_I32, MAD_I64,
                       MUL_WIDE_S, MUL_WIDE_U},
                      MI.getOpcode());
}

static bool mayMakeNegative(const MachineInstr &MI) {
  using namespace PTX;
  return is_contained({SUB_I32, SUB_I64, NEG_I32, NEG_I64, NOT_I32, NOT_I64},
                      MI.getOpcode()) ||
         hasLiteral(MI, [](int64_t Literal) { return Literal < 0; });
}

static bool dividesUnsigned(const MachineInstr &MI) {
  using namespace PTX;
  return is_contained({SRL_I32, SRL_I64, UDIV_I32, UDIV_I64}, MI.getOpcode());
}

/// Those of the late constants \p Integers that may be as large as 1.0f. Small
/// numbers get there by repeated scaling, or as a part of a negative one.
static RegisterSet findLarge(const MachineFunction &MF,
                             const RegisterSet &Integers) {
  auto Stops = [&](const MachineInstr &MI) {
    return makesSmall(MI) ||
           (!storesToStack(MI) && !definesAnyOf(MI, Integers));
  };
  RegisterSet Scaled = findDerived(MF, scales, Stops);
  RegisterSet Negative = findDerived(MF, mayMakeNegative, Stops);
  auto IsSeed = [&](const MachineInstr &MI) {
    return mayMakeLarge(MI) || (usesAnyOf(MI, Scaled) && scales(MI)) ||
           (usesAnyOf(MI, Negative) && dividesUnsigned(MI));
  };
  return findDerived(MF, IsSeed, Stops);
}

using Operands = SmallVector<const MachineOperand *, 4>;

/// The register that \p Name, such as `$2`, stands for in the assembly \p MI.
static const MachineOperand *registerNamed(StringRef Name,
                                           const MachineInstr &MI) {
  unsigned Number;
  if (!Name.consume_front("$") || Name.getAsInteger(10, Number))
    return nullptr;
  for (unsigned At = InlineAsm::MIOp_FirstOperand;
       At + 1 < MI.getNumOperands() && MI.getOperand(At).isImm(); --Number) {
    InlineAsm::Flag Group(MI.getOperand(At).getImm());
    if (Number == 0)
      return Group.isRegUseKind() ? &MI.getOperand(At + 1) : nullptr;
    At += 1 + Group.getNumOperandRegisters();
  }
  return nullptr;
}

/// If \p MI is a masked load as Triton writes it, its defaults other than zero.
/// ptxas does not know what memory holds, so only those can be its constants.
static std::optional<Operands> defaultsOfLoad(const MachineInstr &MI) {
  if (!MI.isInlineAsm() || !mentions(MI, "ld."))
    return std::nullopt;
  Operands Defaults;
  for (StringRef Text :
       split(MI.getOperand(InlineAsm::MIOp_AsmString).getSymbolName(), ';')) {
    AsmStatement S(Text.trim());
    StringRef Source = S.Operands.split(',').second.trim();
    if (S.Text.empty() || S.Opcode.starts_with("ld.global.") ||
        S.Opcode.starts_with("ld.shared.") ||
        (S.name() == "mov" && Source == "0x0"))
      continue;
    if (S.name() != "mov" || !S.Operands.starts_with('$') ||
        !Defaults.emplace_back(registerNamed(Source, MI)))
      return std::nullopt;
  }
  for (const MachineOperand &Use : MI.all_uses())
    if (Use.isTied())
      Defaults.push_back(&Use);
  return Defaults;
}

/// Whether \p MI gives the sign of a variable to a float or to a number, as
/// libdevice's tanh does. It has a constant operand, but cannot become -1.
static bool addsVariableSign(const MachineInstr &MI,
                             const RegisterSet &Constants) {
  auto DefOf = [&](const MachineOperand &Op) {
    return Op.isReg() ? MI.getMF()->getRegInfo().getVRegDef(Op.getReg())
                      : nullptr;
  };
  auto IsSign = [&](const MachineOperand &Op) {
    const MachineInstr *Def = DefOf(Op);
    return Def && Def->getOpcode() == PTX::AND_I32 &&
           isWord(Def->getOperand(2), SignBit) &&
           !Constants.contains(Op.getReg());
  };
  auto IsHarmless = [&](const MachineOperand &Op) {
    return Op.isImm() ? (Lo_32(Op.getImm()) | SignBit) != AllOnes
                      : !Constants.contains(Op.getReg());
  };
  auto IsMagnitude = [&](const MachineOperand &Op) {
    const MachineInstr *Def = DefOf(Op);
    return Def &&
           is_contained({PTX::SELP_F32, PTX::SELP_I32}, Def->getOpcode()) &&
           all_of(drop_end(Def->uses()), IsHarmless);
  };
  return MI.getOpcode() == PTX::OR_I32 && any_of(MI.uses(), IsSign) &&
         any_of(MI.uses(), IsMagnitude);
}

namespace {
/// The operands that ptxas may find to be one word.
class WordFinder {
public:
  /// \p Computed has the results of arithmetic that may give \p Word.
  WordFinder(const MachineFunction &MF, uint32_t Word,
             const RegisterSet &Computed);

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
                       const RegisterSet &Computed)
    : Word(Word) {
  RegisterSet Tested = findTestedForEquality(
      MF, [&](const MachineOperand &Op) { return isWord(Op, Word); });
  Registers = findResultsThroughStack(MF, [&](const MachineInstr &MI,
                                              const RegisterSet &Found) {
    if (definesAnyOf(MI, Tested))
      return true;
    // A select's condition decides only which operand it gives.
    auto IsFound = [&](const MachineOperand *Op) {
      return isIn(*Op, Found) &&
             (Op->isImm() ||
              MF.getRegInfo().getRegClass(Op->getReg()) != &PTX::PredRegClass);
    };
    if (std::optional<Operands> Defaults = defaultsOfLoad(MI))
      return any_of(*Defaults, IsFound);
    if (MI.isMoveImmediate() || forwardsOperand(MI) || MI.mayStore())
      return (!MI.mayStore() || mayAccessStack(MI)) &&
             any_of(inputsOf(MI), IsFound);
    return !MI.mayLoad() && definesAnyOf(MI, Computed);
  });
}

/// Whether \p Input is \p Other negated, or a small step from it.
static bool isNear(const MachineOperand &Input, const MachineOperand &Other) {
  const MachineInstr *Def =
      Input.isReg() && Other.isReg()
          ? Input.getParent()->getMF()->getRegInfo().getVRegDef(Input.getReg())
          : nullptr;
  if (!Def || !Def->readsVirtualRegister(Other.getReg()))
    return false;
  return is_contained({PTX::NEG_I32, PTX::NEG_I64}, Def->getOpcode()) ||
         (is_contained({PTX::ADD_I32, PTX::ADD_I64}, Def->getOpcode()) &&
          Def->getOperand(2).isImm() && isInt<16>(Def->getOperand(2).getImm()));
}

/// 1.0f and -1 are far apart, so they cannot meet in a counter, or where a sign
/// or a quotient is corrected.
static bool hasNearInputs(ArrayRef<MachineOperand *> Inputs) {
  if (Inputs.size() != 2)
    return false;
  const MachineOperand &First = *Inputs[0], &Second = *Inputs[1],
                       &Result = First.getParent()->getOperand(0);
  return isNear(First, Second) || isNear(Second, First) ||
         isNear(First, Result) || isNear(Second, Result);
}

/// The inputs of each phi and select of 32 or 64 bits, and the values stored to
/// the stack. A select becomes a merge where an unrolled loop has early exits.
static auto findMerges(MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  auto HasWords = [&](const MachineOperand &Op) {
    return is_contained({&PTX::B32RegClass, &PTX::B64RegClass},
                        Op.isReg() ? MRI.getRegClass(Op.getReg())
                                   : immediateClass(Op));
  };
  SmallVector<SmallVector<MachineOperand *, 2>> Merges(1);
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB) {
      bool Stores = storesToStack(MI);
      if (!Stores && (!forwardsOperand(MI) || MI.isCopy()))
        continue;
      auto &Inputs = Stores ? Merges[0] : Merges.emplace_back();
      for (MachineOperand &Op : MI.uses())
        if ((MI.isPHI() ? Op.isReg() : takesImmediate(Op)) && HasWords(Op))
          Inputs.push_back(&Op);
      if (!Stores && hasNearInputs(Inputs))
        Merges.pop_back();
    }
  erase_if(Merges, [](const auto &Inputs) { return Inputs.size() < 2; });
  return Merges;
}

static bool isLiteral(const MachineOperand *Input) {
  const MachineRegisterInfo &MRI = Input->getParent()->getMF()->getRegInfo();
  const MachineInstr *Def =
      Input->isReg() ? MRI.getVRegDef(Input->getReg()) : nullptr;
  return !Def || Def->isMoveImmediate();
}

/// The inputs to hide, if \p Inputs may have both kinds.
static auto inputsToHide(ArrayRef<MachineOperand *> Inputs,
                         const WordFinder &Ones, const WordFinder &Masks) {
  auto Among = [&](const WordFinder &Kind) {
    return filter_to_vector(
        Inputs, [&](const MachineOperand *Op) { return Kind.contains(*Op); });
  };
  // A literal is the cheapest to hide, since it is the same in each iteration.
  auto CostOf = [](ArrayRef<MachineOperand *> Kind) {
    return 2 * Kind.size() - count_if(Kind, isLiteral);
  };
  auto Cheaper = Among(Ones), Dearer = Among(Masks);
  if (CostOf(Cheaper) > CostOf(Dearer))
    std::swap(Cheaper, Dearer);
  // One input cannot be both at once. The last is usually a loop's back edge.
  if (!Cheaper.empty() && Cheaper == Dearer)
    Cheaper.pop_back();
  return Cheaper;
}

bool ptxfold::guardMergedTruths(MachineFunction &MF) {
  auto Merges = findMerges(MF);
  if (Merges.empty())
    return false;

  RegisterSet Ones = findDerived(MF, mayMakeFloat, makesSmall);
  set_intersect(Ones, findLateConstants(MF));
  // Floating-point arithmetic gives another NaN than -1.
  RegisterSet Integers = findLateConstants(MF, /*ThroughFloats=*/false);
  set_union(Ones, findLarge(MF, Integers));
  for (const MachineInstr *MI :
       instructionsWhere(MF, [&](const MachineInstr &MI) {
         return addsVariableSign(MI, Integers);
       }))
    Integers.erase(MI->getOperand(0).getReg());

  WordFinder FloatOnes(MF, FloatOne, Ones), Masks(MF, AllOnes, Integers);
  bool Changed = false;
  for (ArrayRef<MachineOperand *> Inputs : Merges)
    for (MachineOperand *Input : inputsToHide(Inputs, FloatOnes, Masks)) {
      makeUseOpaque(*Input);
      Changed = true;
    }
  return Changed;
}
