//===- SignOfAbs.cpp - ptxas takes abs to be non-negative -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: ptxas folds `abs(x) < 0` to false, and converts abs(x) to floating
// point as a signed number even when asked for unsigned. Both are wrong for the
// least integer, which llvm.abs may have to return unchanged.
//
// Seen in: ptxas 12.9, 13.0 and 13.2, for every subtarget tried.
//
// Test: test/Workarounds/sign-of-abs.ll.
//
// Selection uses ABS where the least integer is poison or impossible, and
// WRAPPING_ABS elsewhere. Both print as `abs`. The result of WRAPPING_ABS is
// made opaque if an instruction that could be folded on its sign depends on it,
// since ptxas may find that those between them do nothing:
//
//   abs.s32     %a, %x;              abs.s32     %a, %x;
//                              =>    prmt.b32    %o, %a, 0, 0x3210;
//   setp.lt.s32 %p, %a, 0;           setp.lt.s32 %p, %o, 0;
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "Workarounds/LateConstants.h"
#include "Workarounds/OpaqueCopy.h"
#include "Workarounds/Workarounds.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

/// llvm.abs says whether the least integer is poison, but ISD::ABS does not. So
/// llvm.abs(x, true) becomes smax(x, sub nsw 0, x), which selects ABS.
bool ptxfold::markExactAbs(Function &F) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    Value *X;
    if (!match(&I, m_Intrinsic<Intrinsic::abs>(m_Value(X), m_One())))
      continue;
    IRBuilder<> Builder(&I);
    // X is used twice, and both uses must see the same value.
    X = Builder.CreateFreeze(X);
    I.replaceAllUsesWith(Builder.CreateBinaryIntrinsic(
        Intrinsic::smax, X, Builder.CreateNSWNeg(X)));
    I.eraseFromParent();
    Changed = true;
  }
  return Changed;
}

/// Whether ptxas compiles \p MI without regard to the signs of its operands.
static bool ignoresSign(const MachineInstr &MI) {
  using namespace PTX;
  return forwardsOperand(MI) ||
         is_contained({ADD_I32, ADD_I64, SUB_I32, SUB_I64, NEG_I32, NEG_I64,
                       MUL_I32, MUL_I64, MAD_I32, MAD_I64, OR_I32, OR_I64,
                       XOR_I32, XOR_I64, SHL_I32, SHL_I64, ZEXT_I64_I32,
                       TRUNC_I32_I64},
                      MI.getOpcode());
}

static bool mayUseSign(const MachineOperand &Use) {
  const MachineInstr &MI = *Use.getParent();
  return !MI.mayLoadOrStore() || MI.isInlineAsm() || mayAccessStack(MI);
}

/// Whether \p Use is compared with a literal that a sign cannot decide.
static bool isTestOfSize(const MachineOperand &Use) {
  const MachineInstr &MI = *Use.getParent();
  if (!MI.isCompare())
    return false;
  const MachineOperand &Bound = MI.getOperand(3 - Use.getOperandNo());
  return Bound.isImm() && Bound.getImm() > 1 && Bound.getImm() < INT32_MAX;
}

bool ptxfold::guardSignOfAbs(MachineFunction &MF) {
  SmallVector<MachineInstr *> Magnitudes =
      instructionsWith(MF, {PTX::WRAPPING_ABS_I32, PTX::WRAPPING_ABS_I64});
  if (Magnitudes.empty())
    return false;

  RegisterSet SignMatters = findSources(MF, mayUseSign, ignoresSign);
  auto Matters = [&](const MachineOperand &Use) {
    const MachineInstr &User = *Use.getParent();
    return ignoresSign(User) ? definesAnyOf(User, SignMatters)
                             : mayUseSign(Use) && !isTestOfSize(Use);
  };
  bool Changed = false;
  for (MachineInstr *MI : Magnitudes)
    if (any_of(MF.getRegInfo().use_nodbg_operands(MI->getOperand(0).getReg()),
               Matters)) {
      makeResultOpaque(*MI);
      Changed = true;
    }
  return Changed;
}
