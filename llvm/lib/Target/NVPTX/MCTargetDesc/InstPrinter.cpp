//===- InstPrinter.cpp - MCInst to PTX text -------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/InstPrinter.h"
#include "Intrinsics/IntrinsicPrinter.h"
#include "MCTargetDesc/RegisterName.h"
#include "Support/MemoryModel.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace llvm::ptxfold;

#include "PTXGenAsmWriter.inc"

static void printFloatBits(uint32_t Bits, raw_ostream &OS) {
  OS << "0f" << format_hex_no_prefix(Bits, 8, /*Upper=*/true);
}

static void printDoubleBits(uint64_t Bits, raw_ostream &OS) {
  OS << "0d" << format_hex_no_prefix(Bits, 16, /*Upper=*/true);
}

void PTXInstPrinter::printInst(const MCInst *MI, uint64_t Address,
                               StringRef Annotation, const MCSubtargetInfo &,
                               raw_ostream &OS) {
  // Only the instructions that stand for intrinsics are variadic.
  if (MII.get(MI->getOpcode()).isVariadic())
    printIntrinsic(
        *MI, OS << '\t', [&](unsigned Index) { printOperand(MI, Index, OS); },
        [&](unsigned Index) { printAddress(MI, Index, OS); });
  else
    printInstruction(MI, Address, OS);
  printAnnotation(OS, Annotation);
}

void PTXInstPrinter::printRegName(raw_ostream &OS, MCRegister Reg) {
  RegisterName Name(Reg);
  OS << Name.file().Prefix << Name.number();
}

void PTXInstPrinter::printOperand(const MCInst *MI, unsigned Index,
                                  raw_ostream &OS) {
  const MCOperand &Op = MI->getOperand(Index);
  if (Op.isReg())
    printRegName(OS, Op.getReg());
  else if (Op.isImm())
    OS << Op.getImm();
  else if (Op.isSFPImm())
    printFloatBits(Op.getSFPImm(), OS);
  else if (Op.isDFPImm())
    printDoubleBits(Op.getDFPImm(), OS);
  else
    MAI.printExpr(OS, *Op.getExpr());
}

void PTXInstPrinter::printFloatSource(const MCInst *MI, unsigned Index,
                                      raw_ostream &OS) {
  if (MI->getOperand(Index).isImm())
    printFloatBits(MI->getOperand(Index).getImm(), OS);
  else
    printOperand(MI, Index, OS);
}

void PTXInstPrinter::printDoubleSource(const MCInst *MI, unsigned Index,
                                       raw_ostream &OS) {
  if (MI->getOperand(Index).isImm())
    printDoubleBits(MI->getOperand(Index).getImm(), OS);
  else
    printOperand(MI, Index, OS);
}

void PTXInstPrinter::printAddress(const MCInst *MI, unsigned Index,
                                  raw_ostream &OS, StringRef Part) {
  if (Part == "qualifiers") {
    printQualifiers(MI, Index + 2, OS);
    return;
  }
  printOperand(MI, Index, OS);
  // ptxas accepts [%r+-4] and rejects [%r-4].
  if (int64_t Offset = MI->getOperand(Index + 1).getImm())
    OS << '+' << Offset;
}

void PTXInstPrinter::printQualifiers(const MCInst *MI, unsigned Index,
                                     raw_ostream &OS) {
  static constexpr const char *Orders[] = {
      "",         "",         ".volatile", ".mmio.relaxed",
      ".relaxed", ".acquire", ".release",  ".acq_rel",
      ".sc"};
  static constexpr const char *Scopes[] = {"", ".cta", ".cluster", ".gpu",
                                           ".sys"};
  auto Access = AccessQualifiers::unpack(MI->getOperand(Index).getImm());
  OS << Orders[static_cast<unsigned>(Access.Order)]
     << Scopes[static_cast<unsigned>(Access.Scope)]
     << spaceQualifier(Access.AS);
  if (Access.Order == Semantics::NonCoherent)
    OS << ".nc";
}

void PTXInstPrinter::printSpace(const MCInst *MI, unsigned Index,
                                raw_ostream &OS) {
  OS << spaceQualifier(MI->getOperand(Index).getImm());
}

void PTXInstPrinter::PrintSpecial(const MCInst *MI, raw_ostream &OS,
                                  StringRef Modifier) {
  // An explicit rounding mode keeps ptxas from fusing the operation.
  if (Modifier == "rn")
    OS << (MI->getFlags() & MayContract ? "" : ".rn");
  else if (MI->getFlags() & (Modifier == "ftz" ? FlushesF32 : FlushesF16))
    OS << ".ftz";
}
