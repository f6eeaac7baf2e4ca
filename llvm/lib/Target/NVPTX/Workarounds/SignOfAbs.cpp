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
// Seen in: ptxas 12.9 and 13.0, for every subtarget tried.
//
// Test: test/Workarounds/sign-of-abs.ll.
//
// Selection uses ABS where the least integer is poison or impossible, and
// WRAPPING_ABS elsewhere. Both print as `abs`. The result of WRAPPING_ABS is
// made opaque if it reaches an instruction that could be folded on its sign:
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

/// Whether ptxas is known to compile \p Use without regard to its sign.
static bool ignoresSign(const MachineOperand &Use,
                        const RegisterSet &Constants) {
  const MachineInstr &MI = *Use.getParent();
  if (MI.isCompare()) {
    const MachineOperand &Bound = MI.getOperand(3 - Use.getOperandNo());
    return Bound.isImm() ? Bound.getImm() > 1
                         : !Constants.contains(Bound.getReg());
  }
  if (MI.mayLoadOrStore())
    return !MI.isInlineAsm() && !mayAccessStack(MI);

  return is_contained(
      {PTX::ADD_I32,      PTX::ADD_I64,       PTX::SUB_I32,
       PTX::SUB_I64,      PTX::NEG_I32,       PTX::NEG_I64,
       PTX::MUL_I32,      PTX::MUL_I64,       PTX::MAD_I32,
       PTX::MAD_I64,      PTX::AND_I32,       PTX::AND_I64,
       PTX::OR_I32,       PTX::OR_I64,        PTX::XOR_I32,
       PTX::XOR_I64,      PTX::SHL_I32,       PTX::SHL_I64,
       PTX::SRL_I32,      PTX::SRL_I64,       PTX::SMIN_I32,
       PTX::SMAX_I32,     PTX::UMIN_I32,      PTX::UMAX_I32,
       PTX::MUL_WIDE_S,   PTX::MUL_WIDE_U,    PTX::ZEXT_I64_I32,
       PTX::SEXT_I64_I32, PTX::TRUNC_I16_I32, PTX::TRUNC_I16_I64,
       PTX::TRUNC_I32_I64},
      MI.getOpcode());
}

bool ptxfold::guardSignOfAbs(MachineFunction &MF) {
  SmallVector<MachineInstr *> Magnitudes =
      instructionsWith(MF, {PTX::WRAPPING_ABS_I32, PTX::WRAPPING_ABS_I64});
  if (Magnitudes.empty())
    return false;

  RegisterSet Constants = findLateConstants(MF);
  RegisterSet SignMatters = findSources(
      MF,
      [&](const MachineOperand &Use) { return !ignoresSign(Use, Constants); },
      forwardsOperand);
  bool Changed = false;
  for (MachineInstr *MI : Magnitudes)
    if (SignMatters.contains(MI->getOperand(0).getReg())) {
      makeResultOpaque(*MI);
      Changed = true;
    }
  return Changed;
}
