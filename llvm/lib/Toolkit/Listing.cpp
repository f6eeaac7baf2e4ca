//===- Listing.cpp - Machine code, as nvdisasm prints it ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Toolkit/Listing.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::sass;

Syntax::Syntax(StringRef Text) {
  if (Text.consume_front("@"))
    std::tie(Guard, Text) = Text.split(' ');
  auto [Mnemonic, Rest] = Text.ltrim().split(' ');
  Opcode = Mnemonic.split('.').first;
  SplitString(Mnemonic.drop_front(Opcode.size()), Modifiers, ".");
  // A remark such as (*"BRANCH_TARGETS .L_x_1"*) may follow.
  for (StringRef Operand : split(Rest.split("(*").first, ','))
    if (!Operand.trim().empty())
      Operands.push_back(Operand.trim());
  if (is({"BRA", "BRX", "CALL"})) {
    SplitString(Rest, Targets, " `(),\"*");
    erase_if(Targets, [](StringRef Word) { return !Word.starts_with(".L"); });
  }
}

bool sass::isPadding(const ListedInstruction &I) {
  Syntax S(I.Text);
  return S.is({"NOP"}) ||
         (S.is({"BRA"}) && S.Guard.empty() && S.Operands.size() == 1 &&
          S.Targets.size() == 1 && is_contained(I.Labels, S.Targets[0]));
}

/// Reads `"a.h", line 3`, which ` inlined at "k.cu", line 9` may follow. The
/// next comment then starts with that second location.
static SourceLine readOrigin(StringRef Text) {
  auto [File, Rest] = Text.drop_front().split("\", line ");
  SourceLine Origin{File.str()};
  to_integer(getToken(Rest).first, Origin.Number);
  return Origin;
}

static ListedFunction readSection(StringRef Section) {
  ListedFunction F{Section.split(',').first,
                   Section.contains("STO_CUDA_ENTRY")};
  ListedInstruction Next;
  bool AfterOrigin = false;
  for (StringRef Line : split(Section, '\n')) {
    Line = Line.trim();
    bool Continues =
        std::exchange(AfterOrigin, Line.consume_front("//## File "));
    if (AfterOrigin) {
      if (!Continues)
        Next.Origins.clear();
      Next.Origins.push_back(readOrigin(Line));
    } else if (Line.consume_back(":")) {
      Next.Labels.push_back(Line);
    } else if (Line.starts_with("/*") && Line.contains(';')) {
      auto [Text, Comment] = Line.split("*/").second.split(';');
      Next.Text = Text.trim();
      F.Code.push_back(Next);
      if (uint64_t Bits = 0; to_integer(Comment.trim(" /*"), Bits))
        F.Code.back().Encoding = Bits;
      Next.Labels.clear();
    }
  }
  return F;
}

std::vector<ListedFunction> sass::readListing(StringRef Listing) {
  std::vector<ListedFunction> Functions;
  for (StringRef Section : drop_begin(split(Listing, ".section\t.text.")))
    Functions.push_back(readSection(Section));
  return Functions;
}
