//===- InstPrinter.h - MCInst to PTX text ---------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_MCTARGETDESC_INSTPRINTER_H
#define PTXFOLD_MCTARGETDESC_INSTPRINTER_H

#include "llvm/MC/MCInstPrinter.h"

namespace llvm {

/// In namespace llvm, where TableGen defines its members.
class PTXInstPrinter final : public MCInstPrinter {
public:
  /// MCInst flags: the modifiers that apply to an instruction that has them.
  enum Flags { FlushesF32 = 1, FlushesF16 = 2, MayContract = 4 };

  using MCInstPrinter::MCInstPrinter;

  void printInst(const MCInst *MI, uint64_t Address, StringRef Annotation,
                 const MCSubtargetInfo &STI, raw_ostream &OS) override;
  void printRegName(raw_ostream &OS, MCRegister Reg) override;

  // Generated.
  std::pair<const char *, uint64_t>
  getMnemonic(const MCInst &MI) const override;
  void printInstruction(const MCInst *MI, uint64_t Address, raw_ostream &OS);
  static const char *getRegisterName(MCRegister Reg);

private:
  void printOperand(const MCInst *MI, unsigned Index, raw_ostream &OS);
  void printFloatSource(const MCInst *MI, unsigned Index, raw_ostream &OS);
  void printDoubleSource(const MCInst *MI, unsigned Index, raw_ostream &OS);
  void printAddress(const MCInst *MI, unsigned Index, raw_ostream &OS,
                    StringRef Part = "");
  void printQualifiers(const MCInst *MI, unsigned Index, raw_ostream &OS);
  void printSpace(const MCInst *MI, unsigned Index, raw_ostream &OS);
  // NOLINTNEXTLINE(readability-identifier-naming): TableGen's name.
  void PrintSpecial(const MCInst *MI, raw_ostream &OS, StringRef Modifier);
};

} // namespace llvm

#endif // PTXFOLD_MCTARGETDESC_INSTPRINTER_H
