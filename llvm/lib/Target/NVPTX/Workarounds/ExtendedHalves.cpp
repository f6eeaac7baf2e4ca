//===- ExtendedHalves.cpp - ptxas misreads a high half --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: when a load of 8 or 16 bits is extended to 32, and only the high
// half of the result is read as a 16-bit value, ptxas supplies the low half.
// The half may be read by an unpacking `mov` or by packed arithmetic.
//
// Seen in: ptxas 12.9 for sm_90, and 13.0 for sm_90 and sm_120.
//
// Test: test/Workarounds/extended-halves.ll.
//
// The workaround reads the halves of an extended value through an opaque copy:
//
//   ld.s8   %r, [%p];                ld.s8    %r, [%p];
//                              =>    prmt.b32 %o, %r, 0, 0x3210;
//   mov.b32 {%l, %h}, %r;            mov.b32  {%l, %h}, %o;
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/RegisterInfo.h"
#include "Workarounds/LateConstants.h"
#include "Workarounds/OpaqueCopy.h"
#include "Workarounds/Workarounds.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace llvm::ptxfold;

static bool extends(const MachineInstr &MI) {
  return is_contained({PTX::LD_I32_u8, PTX::LD_I32_s8, PTX::LD_I32_u16,
                       PTX::LD_I32_s16, PTX::LD_I64_u8, PTX::LD_I64_s8,
                       PTX::LD_I64_u16, PTX::LD_I64_s16, PTX::ZEXT_I32_I16,
                       PTX::SEXT_I32_I16, PTX::ZEXT_I64_I16, PTX::SEXT_I64_I16,
                       PTX::SEXT_INREG_I32_i8, PTX::SEXT_INREG_I32_i16,
                       PTX::SEXT_INREG_I64_i8, PTX::SEXT_INREG_I64_i16},
                      MI.getOpcode());
}

bool ptxfold::guardExtendedHalves(MachineFunction &MF) {
  SmallVector<MachineOperand *> Words;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : make_filter_range(MBB, readsHalves))
      for (MachineOperand &Use : MI.all_uses())
        if (MF.getRegInfo().getRegClass(Use.getReg()) == &PTX::B32RegClass)
          Words.push_back(&Use);
  if (Words.empty())
    return false;

  RegisterSet Extended = findLateCopies(MF, findLateConstants(MF), extends);
  erase_if(Words, [&](const MachineOperand *Use) {
    return !Extended.contains(Use->getReg());
  });
  for (MachineOperand *Use : Words)
    makeUseOpaque(*Use);
  return !Words.empty();
}
