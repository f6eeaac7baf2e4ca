//===- IntrinsicPrinter.cpp - NVVM intrinsics as PTX text -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An intrinsic's operands are its results, its ID, and then one for each mark
// of its template, in order. An address takes two operands, and a choice takes
// the number of its alternative.
//
//===----------------------------------------------------------------------===//

#include "Intrinsics/IntrinsicPrinter.h"
#include "Intrinsics/IntrinsicTable.h"
#include "Intrinsics/Template.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/MC/MCInst.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace llvm::ptxfold;

namespace {
/// Gives each statement a line, and a tab after its opcode.
class StatementLayout {
public:
  explicit StatementLayout(raw_ostream &OS) : OS(OS) {}

  void print(StringRef Text) {
    for (char Character : Text) {
      if (Character != ' ') {
        OS << Character;
      } else if (Previous == ';' || Previous == '{') {
        OS << "\n\t";
        InOpcode = true;
      } else {
        OS << (std::exchange(InOpcode, false) ? " \t" : " ");
      }
      Previous = Character;
    }
  }

private:
  raw_ostream &OS;
  char Previous = 0;
  bool InOpcode = true;
};
} // namespace

void ptxfold::printIntrinsic(const MCInst &Inst, raw_ostream &OS,
                             function_ref<void(unsigned)> PrintOperand,
                             function_ref<void(unsigned)> PrintAddress) {
  unsigned NumResults = 0;
  while (Inst.getOperand(NumResults).isReg())
    ++NumResults;
  unsigned Next = NumResults;
  const IntrinsicRow *Row = lookupIntrinsic(Inst.getOperand(Next++).getImm());

  StatementLayout Layout(OS);
  auto Print = [&](const TemplatePiece &Piece) {
    switch (Piece.Kind) {
    case TemplatePiece::Literal:
      Layout.print(Piece.Text);
      break;
    case TemplatePiece::AllResults:
      interleaveComma(seq(NumResults), OS, PrintOperand);
      break;
    case TemplatePiece::Result:
      PrintOperand(Piece.Number);
      break;
    case TemplatePiece::Operand:
    case TemplatePiece::Register:
    case TemplatePiece::Handle:
      PrintOperand(Next++);
      break;
    case TemplatePiece::Address:
      PrintAddress(Next);
      Next += 2;
      break;
    case TemplatePiece::Needs:
      break;
    }
  };
  walkTemplate(Row->Template, Print, [&](const TemplateChoice &) {
    return Inst.getOperand(Next++).getImm();
  });
  assert(Next == Inst.getNumOperands() && "operands left over");
}
