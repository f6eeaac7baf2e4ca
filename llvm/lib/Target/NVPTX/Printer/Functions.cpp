//===- Functions.cpp - Print function bodies ------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/InstPrinter.h"
#include "Machine/Frame.h"
#include "Printer/Calls.h"
#include "Printer/Declarations.h"
#include "Printer/Printer.h"
#include "Support/Annotations.h"
#include "Support/FloatModes.h"
#include "Support/WidenedLoads.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCStreamer.h"

using namespace llvm;
using namespace llvm::ptxfold;

RegisterNames &Printer::registerNames() const {
  return static_cast<const RegisterInfo *>(MF->getSubtarget().getRegisterInfo())
      ->Names;
}

const MCSymbol *Printer::getFunctionFrameSymbol() const {
  return depotSymbol(*MF);
}

void Printer::printLocals(raw_ostream &OS) const {
  const MachineFrameInfo &Frame = MF->getFrameInfo();
  if (Frame.getStackSize())
    OS << "\t.local .align " << Frame.getMaxAlign().value() << " .b8 \t"
       << depotSymbol(*MF)->getName() << '[' << Frame.getStackSize() << "];\n";
  for (auto [Index, File] : enumerate(RegisterFiles))
    if (unsigned Count = registerNames().countIn(Index))
      OS << "\t.reg " << File.Type << " \t" << File.Prefix << '<' << Count + 1
         << ">;\n";
}

void Printer::emitFunctionEntryLabel() {
  const Function &F = MF->getFunction();
  warnOfIgnoredBounds(F, Target);
  registerNames().assign(*MF);
  FunctionFlags = 0;
  if (flushesDenormals(F, APFloat::IEEEsingle()))
    FunctionFlags |= PTXInstPrinter::FlushesF32;
  if (flushesDenormals(F, APFloat::IEEEhalf()))
    FunctionFlags |= PTXInstPrinter::FlushesF16;

  emitText([&](raw_ostream &OS) {
    printFunctionHead(F, F, Target, OS);
    OS << '\n';
    if (isKernel(F))
      OS << cantFail(kernelDirectives(F, Target));
  });
  emitText([&](raw_ostream &OS) { printLocals(OS << "{\n"); });
  // ptxas requires a .loc before the first label that DWARF refers to.
  if (F.getSubprogram() && getDwarfDebug())
    emitInitialRawDwarfLocDirective(*MF);
}

/// Whether the IR forbids unrolling, which ptxas would otherwise do again.
static bool forbidsUnrolling(const MachineLoop &Cycle) {
  return any_of(
      Cycle.getHeader()->predecessors(), [&](const MachineBasicBlock *Latch) {
        const BasicBlock *Block = Latch->getBasicBlock();
        MDNode *Loop =
            Block ? Block->getTerminator()->getMetadata(LLVMContext::MD_loop)
                  : nullptr;
        if (!Loop || !Cycle.contains(Latch))
          return false;
        MDNode *Count = findOptionMDForLoopID(Loop, "llvm.loop.unroll.count");
        return findOptionMDForLoopID(Loop, "llvm.loop.unroll.disable") ||
               (Count &&
                mdconst::extract<ConstantInt>(Count->getOperand(1))->isOne());
      });
}

void Printer::getAnalysisUsage(AnalysisUsage &AU) const {
  AU.addRequired<MachineLoopInfoWrapperPass>();
  AsmPrinter::getAnalysisUsage(AU);
}

void Printer::emitBasicBlockStart(const MachineBasicBlock &MBB) {
  AsmPrinter::emitBasicBlockStart(MBB);
  const MachineLoop *Cycle =
      getAnalysis<MachineLoopInfoWrapperPass>().getLI().getLoopFor(&MBB);
  if (Cycle && Cycle->getHeader() == &MBB && forbidsUnrolling(*Cycle))
    emitText([](raw_ostream &OS) { OS << "\t.pragma \"nounroll\";"; });
}

MCSymbol *Printer::symbolFor(const MachineOperand &Op) const {
  switch (Op.getType()) {
  case MachineOperand::MO_MachineBasicBlock:
    return Op.getMBB()->getSymbol();
  case MachineOperand::MO_JumpTableIndex:
    return OutContext.getOrCreateSymbol("$L__targets" +
                                        Twine(getFunctionNumber()) + "_" +
                                        Twine(Op.getIndex()));
  case MachineOperand::MO_ExternalSymbol:
    return OutContext.getOrCreateSymbol(Op.getSymbolName());
  case MachineOperand::MO_GlobalAddress: {
    StringRef Parameter = parameterNameOf(*Op.getGlobal());
    return Parameter.empty() ? getSymbol(Op.getGlobal())
                             : OutContext.getOrCreateSymbol(Parameter);
  }
  default:
    return Op.getMCSymbol();
  }
}

MCOperand Printer::lowerOperand(const MachineOperand &Op) const {
  if (Op.isReg())
    return MCOperand::createReg(registerNames()[Op.getReg()].asMCRegister());
  if (Op.isImm())
    return MCOperand::createImm(Op.getImm());
  if (!Op.isFPImm())
    return MCOperand::createExpr(
        MCSymbolRefExpr::create(symbolFor(Op), OutContext));

  APInt Bits = Op.getFPImm()->getValueAPF().bitcastToAPInt();
  return Bits.getBitWidth() == 64 ? MCOperand::createDFPImm(Bits.getZExtValue())
         : Bits.getBitWidth() == 32
             ? MCOperand::createSFPImm(Bits.getZExtValue())
             : MCOperand::createImm(Bits.getZExtValue());
}

void Printer::printOperand(const MachineOperand &Op, raw_ostream &OS) const {
  if (Op.isReg()) {
    OS << registerNames()[Op.getReg()].str();
  } else if (Op.isImm()) {
    OS << Op.getImm();
  } else {
    OS << symbolFor(Op)->getName();
    if (Op.isGlobal() && Op.getOffset())
      OS << '+' << Op.getOffset();
  }
}

void Printer::emitCallPart(const MachineInstr &MI) {
  const CallSite &Site =
      MF->getInfo<FunctionInfo>()->Calls[MI.getOperand(0).getImm()];
  emitText([&](raw_ostream &OS) {
    if (MI.getOpcode() == PTX::CALL_BEGIN) {
      printCallBegin(Site, OS);
    } else if (MI.getOpcode() == PTX::CALL_END) {
      OS << "\t}";
    } else {
      std::string Callee;
      raw_string_ostream CalleeOS(Callee);
      printOperand(MI.getOperand(1), CalleeOS);
      printCall(Site, Callee, Target, OS);
    }
  });
}

void Printer::emitBranchTargets(unsigned Table) {
  emitText([&](raw_ostream &OS) {
    OS << symbolFor(MachineOperand::CreateJTI(Table))->getName()
       << ": .branchtargets";
    ListSeparator Comma(",");
    for (const MachineBasicBlock *MBB :
         MF->getJumpTableInfo()->getJumpTables()[Table].MBBs)
      OS << Comma << "\n\t\t" << MBB->getSymbol()->getName();
    OS << ';';
  });
}

/// Tells compute-sanitizer which bytes of a widened load are used.
void Printer::emitUsedBytes(const MachineMemOperand &Memory) {
  unsigned Used = 0;
  for (auto [Lane, Flag] : enumerate(UnusedLaneFlags))
    if (!(Memory.getFlags() & Flag))
      Used |= 0xf << 4 * Lane;
  if (Used != 0xffff &&
      Memory.getSize() == LocationSize::precise(WidenedLoadSize))
    emitText([&](raw_ostream &OS) {
      OS << "\t.pragma \"used_bytes_mask " << format_hex(Used, 0) << "\";";
    });
}

void Printer::emitInstruction(const MachineInstr *MI) {
  if (MI->hasOneMemOperand())
    emitUsedBytes(*MI->memoperands().front());
  MCInst Inst;
  Inst.setOpcode(MI->getOpcode());
  switch (MI->getOpcode()) {
  case PTX::CALL_BEGIN:
  case PTX::CALL:
  case PTX::CALL_END:
    return emitCallPart(*MI);
  case PTX::BRX:
    emitBranchTargets(MI->getOperand(1).getIndex());
    break;

  default:
    break;
  }

  bool MayContract =
      allowsContraction(TM, MI->getFlag(MachineInstr::FmContract));
  Inst.setFlags(FunctionFlags |
                (MayContract ? PTXInstPrinter::MayContract : 0));
  for (const MachineOperand &Op : MI->explicit_operands())
    Inst.addOperand(lowerOperand(Op));
  EmitToStreamer(*OutStreamer, Inst);
}

bool Printer::PrintAsmOperand(const MachineInstr *MI, unsigned Index,
                              const char *Modifier, raw_ostream &OS) {
  if (Modifier && *Modifier && StringRef(Modifier) != "r")
    return AsmPrinter::PrintAsmOperand(MI, Index, Modifier, OS);
  printOperand(MI->getOperand(Index), OS);
  return false;
}

bool Printer::PrintAsmMemoryOperand(const MachineInstr *MI, unsigned Index,
                                    const char *Modifier, raw_ostream &OS) {
  if (Modifier && *Modifier)
    return true;
  printOperand(MI->getOperand(Index), OS << '[');
  if (int64_t Offset = MI->getOperand(Index + 1).getImm())
    OS << '+' << Offset;
  OS << ']';
  return false;
}
