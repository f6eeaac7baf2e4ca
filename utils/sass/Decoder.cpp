//===- Decoder.cpp - Read one line of a listing ---------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Decoder.h"
#include "Toolkit/Listing.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ptxfold::sass;

Decoder::Decoder(StringRef Text, uint64_t Encoding, const LabelMap &Labels)
    : Encoding(Encoding), Labels(Labels) {
  Syntax S(Text);
  Guard = S.Guard.empty() ? "PT" : S.Guard;
  Opcode = S.Opcode;
  Opcode.consume_front("U");
  Modifiers = S.Modifiers;
  // A branch has no comma between its register and its offset.
  for (StringRef Written : S.Operands)
    SplitString(Written, Operands);
}

bool Decoder::take(StringRef Name) {
  auto *Found = find(Modifiers, Name);
  if (Found == Modifiers.end())
    return false;
  Modifiers.erase(Found);
  return true;
}

std::optional<unsigned> Decoder::takeOneOf(ArrayRef<StringRef> Names) {
  for (auto [Index, Name] : enumerate(Names))
    if (take(Name))
      return Index;
  return std::nullopt;
}

StringRef Decoder::peek() const {
  return operandsLeft() ? Operands[Taken] : "";
}

StringRef Decoder::next() {
  StringRef Text = peek();
  if (operandsLeft())
    ++Taken;
  else
    refuse();
  return Text;
}

static bool isPredicate(StringRef Text) {
  Text = Text.ltrim("!U");
  return Text.size() == 2 && Text[0] == 'P' && Text[1] != 'R';
}

bool Decoder::atPredicate() const { return isPredicate(peek()); }

bool Decoder::takePrefix(StringRef Prefix) {
  return operandsLeft() && Operands[Taken].consume_front(Prefix);
}

std::optional<unsigned> Decoder::takeSuffix(ArrayRef<StringRef> Suffixes) {
  for (auto [Index, Suffix] : enumerate(Suffixes))
    if (StringRef Text = peek(); Text.consume_back(Suffix)) {
      Operands[Taken] = Text;
      return Index;
    }
  return std::nullopt;
}

Action Decoder::refuse() {
  IsRefused = true;
  return nullptr;
}

unsigned Decoder::parseRegister(StringRef Text) {
  if (Text == "SR_CTAID.X")
    return BlockIndex;
  if (is_contained<StringRef>({"RZ", "URZ", "SRZ", "SR_CTAID.Y", "SR_CTAID.Z",
                               "SR_TID.X", "SR_TID.Y", "SR_TID.Z"},
                              Text))
    return Zero;
  bool IsUniform = Text.consume_front("U");
  unsigned Number;
  if (Text.consume_front("R") && to_integer(Text, Number, 10) && Number < 256)
    return (IsUniform ? FirstUniform : FirstOrdinary) + Number;
  if (Text.consume_front("P") && to_integer(Text, Number, 10) && Number < 7)
    return (IsUniform ? FirstUniformPredicate : FirstPredicate) + Number;
  refuse();
  return Zero;
}

/// \p Text is what follows the first bracket of `c[0x2][R4+0x10]`.
void Decoder::parseBankAddress(StringRef Text, Operand &Op) {
  uint64_t Bank = 0;
  // Bank 4 has the addresses of variables, which only the loader knows.
  if (Text.consumeInteger(0, Bank) || !Text.consume_front("][") || Bank == 4)
    refuse();
  Op.InBank = true;
  Op.Literal = Bank << 32;
  for (StringRef Term : split(Text.rtrim(']'), '+'))
    if (int64_t Offset; to_integer(Term, Offset))
      Op.Literal += Offset;
    else
      Op.Register = parseRegister(Term);
}

Operand Decoder::parse(StringRef Text, bool IsPair) {
  Operand Op;
  uint64_t Mask = IsPair ? UINT64_MAX : UINT32_MAX;
  if (StringRef Digits = Text.ltrim('-'); to_integer(Digits, Op.Literal)) {
    Op.Literal = (Digits == Text ? Op.Literal : -Op.Literal) & Mask;
    return Op;
  }
  Op.IsPair = IsPair;
  Op.IsNegated = Text.consume_front("-");
  if (Op.IsNegated || Text.consume_front("~"))
    Op.Flipped = Mask;
  else if (Text.consume_front("!"))
    Op.Flipped = 1;

  if (Text == "PT" || Text == "UPT")
    Op.Literal = 1;
  else if (Text.consume_front("c["))
    parseBankAddress(Text, Op);
  else
    Op.Register = parseRegister(Text);
  return Op;
}

Operand Decoder::result(bool IsPair) {
  Operand Op = source(IsPair);
  if (Op.Register == Zero)
    Op.Register = Discarded;
  return Op;
}

Operand Decoder::optionalPredicateResult() {
  return atPredicate() ? result() : Operand{Discarded};
}

Operand Decoder::source(bool IsPair) { return parse(next(), IsPair); }

Operand Decoder::optionalSource() {
  return operandsLeft() ? source() : Operand();
}

Operand Decoder::floatSource() {
  constexpr uint32_t Sign = 1U << 31;
  StringRef Text = next();
  if (!Text.contains('R') && !Text.contains('['))
    return {Zero, encodedLiteral()};
  bool IsNegated = Text.consume_front("-");
  Operand Op = parse(Text.trim('|'), /*IsPair=*/false);
  Op.Kept = Text.starts_with("|") ? ~Sign : UINT32_MAX;
  Op.Flipped = IsNegated ? Sign : 0;
  return Op;
}

SmallVector<Operand, 3> Decoder::address() {
  SmallVector<Operand, 3> Terms;
  for (StringRef Term : split(next().rsplit('[').second.rtrim(']'), '+')) {
    bool IsPair = Term.consume_back(".64") || !Term.contains('R');
    Terms.push_back(parse(Term, IsPair));
  }
  return Terms;
}

size_t Decoder::label() {
  auto Found = Labels.find(next().trim("`()"));
  if (Found != Labels.end())
    return Found->second;
  refuse();
  return 0;
}
