//===- SignSelectors.cpp - ptxas misreads prmt's selector -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: a digit of 8 or more in the selector of `prmt` asks for the sign of
// a byte. If only part of the result is used, ptxas mistakes which byte that
// is, and drops the source or simplifies it wrongly.
//
// Seen in: ptxas 12.9, 13.0 and 13.2, for every subtarget tried.
//
// Test: test/Workarounds/sign-selectors.ll.
//
// The selector is made opaque, unless it is known to ask for no sign. Inline
// assembly has its results made opaque instead, so that all their bytes are
// used.
//
//                                    prmt.b32 %s, 0x5419, 0, 0x3210;
//   prmt.b32 %r, %a, %b, 0x5419; =>  prmt.b32 %r, %a, %b, %s;
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/DataFlow.h"
#include "Workarounds/OpaqueCopy.h"
#include "Workarounds/Workarounds.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace llvm::ptxfold;

static constexpr unsigned SignBits = 0x8888;

static bool isPermutation(const MachineInstr &MI) {
  return MI.getOpcode() == PTX::PRMT ||
         (MI.getOpcode() == PTX::INTRINSIC_PURE &&
          MI.getOperand(MI.getNumExplicitDefs()).getImm() ==
              Intrinsic::nvvm_prmt);
}

/// CUDA's __byte_perm masks its selector, and LLVM may move that mask.
static bool mayAskForSign(const MachineOperand &Selector, unsigned Depth = 4) {
  if (Selector.isImm())
    return Selector.getImm() & SignBits;
  const MachineInstr *Def =
      Selector.getParent()->getMF()->getRegInfo().getVRegDef(Selector.getReg());
  if (!Def || !Depth)
    return true;
  auto MayAsk = [&](const MachineOperand &Op) {
    return mayAskForSign(Op, Depth - 1);
  };
  if (Def->getOpcode() == PTX::AND_I32)
    return all_of(Def->uses(), MayAsk);
  return !is_contained({PTX::OR_I32, PTX::CONST_I32}, Def->getOpcode()) ||
         any_of(Def->uses(), MayAsk);
}

/// Whether \p MI is inline assembly with a prmt whose selector is not a literal
/// that asks for no sign.
static bool assemblyMayAskForSign(const MachineInstr &MI) {
  if (!MI.isInlineAsm())
    return false;
  StringRef Text = MI.getOperand(InlineAsm::MIOp_AsmString).getSymbolName();
  return any_of(drop_begin(split(Text, "prmt.")), [](StringRef Rest) {
    uint32_t Selector;
    return !to_integer(Rest.split(';').first.rsplit(',').second.trim(" \t\nU"),
                       Selector) ||
           (Selector & SignBits);
  });
}

bool ptxfold::guardSignSelectors(MachineFunction &MF) {
  bool Changed = false;
  for (MachineInstr *MI : instructionsWhere(MF, isPermutation))
    if (MachineOperand &Selector = MI->getOperand(MI->getNumOperands() - 1);
        mayAskForSign(Selector)) {
      makeUseOpaque(Selector);
      Changed = true;
    }
  for (MachineInstr *MI : instructionsWhere(MF, assemblyMayAskForSign)) {
    makeResultOpaque(*MI);
    Changed = true;
  }
  return Changed;
}
