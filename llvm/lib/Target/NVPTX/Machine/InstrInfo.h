//===- InstrInfo.h - Copies and branches ----------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_MACHINE_INSTRINFO_H
#define PTXFOLD_MACHINE_INSTRINFO_H

#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/RegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

#define GET_INSTRINFO_HEADER
#include "PTXGenInstrInfo.inc"

namespace llvm::ptxfold {

/// A branch condition is {opcode, predicate}.
class InstrInfo final : public PTXGenInstrInfo {
public:
  InstrInfo(const TargetSubtargetInfo &STI, const RegisterInfo &TRI);

  void copyPhysReg(MachineBasicBlock &MBB, MachineBasicBlock::iterator At,
                   const DebugLoc &DL, Register To, Register From, bool Kills,
                   bool, bool) const override;

  bool analyzeBranch(MachineBasicBlock &MBB, MachineBasicBlock *&Taken,
                     MachineBasicBlock *&NotTaken,
                     SmallVectorImpl<MachineOperand> &Condition,
                     bool AllowModify) const override;
  unsigned removeBranch(MachineBasicBlock &MBB,
                        int *BytesRemoved) const override;
  unsigned insertBranch(MachineBasicBlock &MBB, MachineBasicBlock *Taken,
                        MachineBasicBlock *NotTaken,
                        ArrayRef<MachineOperand> Condition, const DebugLoc &DL,
                        int *BytesAdded) const override;

  /// LLVM would sink a load past assembly that stores without saying so.
  bool shouldSink(const MachineInstr &MI) const override {
    return !MI.mayLoad() || MI.isDereferenceableInvariantLoad();
  }

  ArrayRef<std::pair<MachineMemOperand::Flags, const char *>>
  getSerializableMachineMemOperandTargetFlags() const override;

  // Conditions are never reversed: ptxas 12.9 does not unroll a loop whose
  // latch tests a negated predicate (test/Addressing/loops.ll).
};

} // namespace llvm::ptxfold

#endif // PTXFOLD_MACHINE_INSTRINFO_H
