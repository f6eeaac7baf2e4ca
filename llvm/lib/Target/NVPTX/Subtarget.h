//===- Subtarget.h - The parts of the code generator ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A target machine has one subtarget, because a PTX module has one .target.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUBTARGET_H
#define PTXFOLD_SUBTARGET_H

#include "Lowering/TargetLowering.h"
#include "Machine/Frame.h"
#include "Machine/InstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

#define GET_SUBTARGETINFO_HEADER
#include "PTXGenSubtargetInfo.inc"

namespace llvm::ptxfold {

class Subtarget final : public PTXGenSubtargetInfo {
public:
  Subtarget(const TargetMachine &TM, const SubtargetDesc &Target);

  const RegisterInfo *getRegisterInfo() const override { return &Registers; }
  const InstrInfo *getInstrInfo() const override { return &Instructions; }
  const PTXFrameLowering *getFrameLowering() const override { return &Frame; }
  const NodeInfo *getSelectionDAGInfo() const override { return &Nodes; }
  const PTXTargetLowering *getTargetLowering() const override {
    return &Lowering;
  }

private:
  RegisterInfo Registers;
  InstrInfo Instructions;
  PTXFrameLowering Frame;
  NodeInfo Nodes;
  PTXTargetLowering Lowering;
};

} // namespace llvm::ptxfold

#endif // PTXFOLD_SUBTARGET_H
