//===- ShortMinMaxTests.cpp - ptxas miscompares a 16-bit max --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: ptxas takes `max(x, 5) == 5` from a predicate that the 16-bit VIMNMX
// sets, which says something else. So it does for `min`, for unsigned
// operations and for a half of a packed one.
//
// Seen in: ptxas 12.9, 13.0 and 13.2, for sm_90 and sm_100.
//
// Test: test/Workarounds/short-min-max-tests.ll.
//
// Whatever depends on a 16-bit min or max is compared through an opaque copy. A
// chain of such operations can still be fused.
//
//   max.s16     %m, %x, 5;           max.s16     %m, %x, 5;
//                              =>    %o = an opaque copy of %m
//   setp.eq.s16 %p, %m, 5;           setp.eq.s16 %p, %o, 5;
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "Workarounds/LateConstants.h"
#include "Workarounds/OpaqueCopy.h"
#include "Workarounds/Workarounds.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;
using namespace llvm::ptxfold;

static bool isShortMinOrMax(const MachineInstr &MI) {
  using namespace PTX;
  return is_contained({SMIN_I16, SMAX_I16, UMIN_I16, UMAX_I16, SMIN_I16x2,
                       SMAX_I16x2, UMIN_I16x2, UMAX_I16x2},
                      MI.getOpcode()) ||
         (MI.isInlineAsm() && (mentions(MI, "min.") || mentions(MI, "max.")) &&
          (mentions(MI, "s16") || mentions(MI, "u16")));
}

bool ptxfold::guardShortMinMaxTests(MachineFunction &MF) {
  if (instructionsWhere(MF, isShortMinOrMax).empty())
    return false;

  RegisterSet Derived = findDerived(MF, isShortMinOrMax);
  bool Changed = false;
  for (MachineInstr *Test : instructionsWhere(MF, [](const MachineInstr &MI) {
         return (MI.isCompare() && !computesWithFloats(MI)) ||
                (MI.isInlineAsm() && mentions(MI, "set"));
       }))
    for (MachineOperand &Use : Test->all_uses())
      if (Derived.contains(Use.getReg()) && canBeOpaque(Use)) {
        makeUseOpaque(Use);
        Changed = true;
      }
  return Changed;
}
