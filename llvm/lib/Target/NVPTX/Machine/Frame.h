//===- Frame.h - The stack frame ------------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A frame is one `.local` array, the depot. There is no stack pointer and no
// prologue: an object's address is a symbol plus a constant.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_MACHINE_FRAME_H
#define PTXFOLD_MACHINE_FRAME_H

#include "llvm/CodeGen/TargetFrameLowering.h"

namespace llvm {
class MCSymbol;

/// In namespace llvm, where TableGen refers to it.
class PTXFrameLowering final : public TargetFrameLowering {
public:
  PTXFrameLowering() : TargetFrameLowering(StackGrowsUp, Align(8), /*LAO=*/0) {}

  void emitPrologue(MachineFunction &, MachineBasicBlock &) const override {}
  void emitEpilogue(MachineFunction &, MachineBasicBlock &) const override {}
  StackOffset getFrameIndexReference(const MachineFunction &MF, int Index,
                                     Register &FrameReg) const override;
  DwarfFrameBase getDwarfFrameBase(const MachineFunction &) const override {
    return {DwarfFrameBase::CFA, {0}};
  }

private:
  bool hasFPImpl(const MachineFunction &) const override { return false; }
};

namespace ptxfold {

MCSymbol *depotSymbol(const MachineFunction &MF);

/// Lays out the depot, and replaces every frame index with its symbol.
bool layOutFrame(MachineFunction &MF);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_MACHINE_FRAME_H
