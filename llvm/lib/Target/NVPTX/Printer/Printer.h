//===- Printer.h - Machine functions to a PTX module ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Module.cpp has what stands outside functions, Functions.cpp what is inside.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_PRINTER_PRINTER_H
#define PTXFOLD_PRINTER_PRINTER_H

#include "Machine/RegisterInfo.h"
#include "Support/SubtargetDesc.h"
#include "llvm/CodeGen/AsmPrinter.h"

namespace llvm {
class MachineMemOperand;
class MCOperand;

namespace ptxfold {

class Printer final : public AsmPrinter {
public:
  Printer(TargetMachine &TM, std::unique_ptr<MCStreamer> Streamer,
          const SubtargetDesc &Target);

  StringRef getPassName() const override { return "PTXFold printer"; }

  // Module.cpp
  bool doInitialization(Module &) override { return false; }
  bool runOnMachineFunction(MachineFunction &MF) override;
  bool doFinalization(Module &M) override;
  void emitStartOfAsmFile(Module &M) override;
  void emitEndOfAsmFile(Module &M) override;
  void emitGlobalAlias(const Module &, const GlobalAlias &Alias) override;
  // PTX prints these at other points in the module.
  void emitGlobalVariable(const GlobalVariable *) override {}
  void emitLinkage(const GlobalValue *, MCSymbol *) const override {}
  void emitJumpTableInfo() override {}

  // Functions.cpp
  void getAnalysisUsage(AnalysisUsage &AU) const override;
  void emitFunctionEntryLabel() override;
  void emitBasicBlockStart(const MachineBasicBlock &MBB) override;
  void emitInstruction(const MachineInstr *MI) override;
  void emitImplicitDef(const MachineInstr *) const override {}
  const MCSymbol *getFunctionFrameSymbol() const override;
  bool PrintAsmOperand(const MachineInstr *MI, unsigned Index,
                       const char *Modifier, raw_ostream &OS) override;
  bool PrintAsmMemoryOperand(const MachineInstr *MI, unsigned Index,
                             const char *Modifier, raw_ostream &OS) override;

private:
  bool startModule(Module &M);
  void emitDeclarations(const Module &M);
  void emitText(function_ref<void(raw_ostream &)> Print);

  RegisterNames &registerNames() const;
  void printLocals(raw_ostream &OS) const;
  void emitCallPart(const MachineInstr &MI);
  void emitBranchTargets(unsigned Table);
  void emitUsedBytes(const MachineMemOperand &Memory);
  MCSymbol *symbolFor(const MachineOperand &Op) const;
  MCOperand lowerOperand(const MachineOperand &Op) const;
  void printOperand(const MachineOperand &Op, raw_ostream &OS) const;

  const SubtargetDesc Target;
  bool ModuleIsStarted = false;
  /// The PTXInstPrinter flags that hold throughout the function.
  unsigned FunctionFlags = 0;
};

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_PRINTER_PRINTER_H
