//===- FallThrough.cpp - ptxas assumes that blocks fall through -----------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: ptxas takes a block to fall through, even after `trap` or a call
// that never returns. The false edge widens divergent regions, and a barrier
// inside one hangs.
//
// Seen in: every ptxas after a call, and older versions after `trap`.
//
// Test: test/CodeGen/control-flow.ll.
//
// The workaround ends a block that has no successor and no terminator with
// `exit`.
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "Workarounds/Workarounds.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

bool ptxfold::exitAfterUnreachable(MachineFunction &MF) {
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  bool Changed = false;
  for (MachineBasicBlock &MBB : MF)
    if (MBB.succ_empty() && MBB.getFirstTerminator() == MBB.end()) {
      BuildMI(&MBB, MBB.findPrevDebugLoc(MBB.end()), TII.get(PTX::EXIT));
      Changed = true;
    }
  return Changed;
}
