//===- Frame.cpp - The stack frame ----------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Machine/Frame.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/MC/MCContext.h"

using namespace llvm;
using namespace llvm::ptxfold;

StackOffset PTXFrameLowering::getFrameIndexReference(const MachineFunction &MF,
                                                     int Index,
                                                     Register &FrameReg) const {
  FrameReg = Register();
  return StackOffset::getFixed(MF.getFrameInfo().getObjectOffset(Index));
}

MCSymbol *ptxfold::depotSymbol(const MachineFunction &MF) {
  return MF.getContext().getOrCreateSymbol("__local_depot" +
                                           Twine(MF.getFunctionNumber()));
}

/// The legalizer gives the temporary for a split vector the alignment of one
/// part, and then stores to it as if it had the alignment of the whole.
static void alignTemporary(MachineFrameInfo &Frame, int Index) {
  constexpr uint64_t WidestLocalAccess = 16;
  Align Natural(std::min(bit_ceil<uint64_t>(Frame.getObjectSize(Index)),
                         WidestLocalAccess));
  Frame.setObjectAlignment(Index,
                           std::max(Natural, Frame.getObjectAlign(Index)));
}

static void placeObjects(MachineFrameInfo &Frame) {
  uint64_t Size = 0;
  for (int Index = 0; Index != Frame.getObjectIndexEnd(); ++Index) {
    if (Frame.isDeadObjectIndex(Index) ||
        Frame.isVariableSizedObjectIndex(Index))
      continue;
    if (!Frame.getObjectAllocation(Index))
      alignTemporary(Frame, Index);
    Size = alignTo(Size, Frame.getObjectAlign(Index));
    Frame.setObjectOffset(Index, Size);
    Size += Frame.getObjectSize(Index);
  }
  Frame.setStackSize(alignTo(Size, Frame.getMaxAlign()));
}

/// A frame index is always the base of an address, so its offset follows it.
static void replaceFrameIndices(MachineInstr &MI, MCSymbol *Depot) {
  const MachineFrameInfo &Frame = MI.getMF()->getFrameInfo();
  for (MachineOperand &Op : MI.operands()) {
    if (!Op.isFI())
      continue;
    if (MI.isDebugValue()) {
      // A DWARF location list cannot name the depot.
      Op.ChangeToRegister(Register(), /*isDef=*/false);
      continue;
    }
    MachineOperand &Offset = MI.getOperand(Op.getOperandNo() + 1);
    // Local addresses wrap at 32 bits.
    Offset.setImm(SignExtend64<32>(Offset.getImm() +
                                   Frame.getObjectOffset(Op.getIndex())));
    Op.ChangeToMCSymbol(Depot);
  }
}

bool ptxfold::layOutFrame(MachineFunction &MF) {
  if (!MF.getFrameInfo().hasStackObjects())
    return false;
  placeObjects(MF.getFrameInfo());
  MCSymbol *Depot = depotSymbol(MF);
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : make_early_inc_range(MBB)) {
      if (MI.isLifetimeMarker())
        MI.eraseFromParent();
      else
        replaceFrameIndices(MI, Depot);
    }
  return true;
}
