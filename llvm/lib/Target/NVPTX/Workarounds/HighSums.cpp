//===- HighSums.cpp - ptxas loses sums of a high word ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: a wide product that is added to a value whose low word is zero
// becomes a fused high product, if only the high word of the sum is used. A
// chain of such sums then meets the bug in HighProducts.td.
//
// Seen in: ptxas 12.9, for sm_90.
//
// Test: test/Workarounds/high-products.ll.
//
// The product is made opaque, so that it is not fused with the add:
//
//   and.b64 %c, %x, -4294967296;       and.b64 %c, %x, -4294967296;
//                                =>    %o = an opaque copy of %product
//   add.u64 %s, %product, %c;          add.u64 %s, %o, %c;
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/DataFlow.h"
#include "Workarounds/OpaqueCopy.h"
#include "Workarounds/Workarounds.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;
using namespace llvm::ptxfold;

static bool clearsLowWord(const MachineInstr &MI) {
  if (!is_contained({PTX::AND_I64, PTX::SHL_I64}, MI.getOpcode()) ||
      !MI.getOperand(2).isImm())
    return false;
  uint64_t Literal = MI.getOperand(2).getImm();
  return MI.getOpcode() == PTX::AND_I64 ? !Lo_32(Literal) : Literal >= 32;
}

static bool isProduct(const MachineInstr &MI) {
  return is_contained({PTX::MUL_WIDE_S, PTX::MUL_WIDE_U, PTX::MUL_I64},
                      MI.getOpcode());
}

bool ptxfold::guardHighSums(MachineFunction &MF) {
  auto CopiesOf = [&](auto IsSeed) {
    return findResults(
        MF, [&](const MachineInstr &MI, const RegisterSet &Found) {
          return IsSeed(MI) || (forwardsOperand(MI) && usesAnyOf(MI, Found));
        });
  };
  RegisterSet HighWords = CopiesOf(clearsLowWord);
  if (HighWords.empty())
    return false;

  RegisterSet Products = CopiesOf(isProduct);
  SmallVector<MachineOperand *> Uses;
  for (MachineInstr *MI : instructionsWith(MF, {PTX::ADD_I64, PTX::MAD_I64}))
    for (unsigned Index : {1, 2}) {
      // A mad cannot be split, but an opaque factor is no extended word.
      bool IsFused = MI->getOpcode() == PTX::MAD_I64;
      MachineOperand &Term = MI->getOperand(Index);
      const MachineOperand &Addend = MI->getOperand(IsFused ? 3 : 3 - Index);
      if (Term.isReg() && Addend.isReg() &&
          HighWords.contains(Addend.getReg()) &&
          (IsFused || Products.contains(Term.getReg()))) {
        Uses.push_back(&Term);
        break;
      }
    }
  for (MachineOperand *Use : Uses)
    makeUseOpaque(*Use);
  return !Uses.empty();
}
