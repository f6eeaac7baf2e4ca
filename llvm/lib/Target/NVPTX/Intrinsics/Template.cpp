//===- Template.cpp - The language of the intrinsic table -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This is the only parser of templates. Diagnostics, selection and printing
// differ only in what they do with each piece, and in how they choose among
// alternatives.
//
//===----------------------------------------------------------------------===//

#include "Intrinsics/Template.h"
#include "Intrinsics/Requirement.h"
#include "Support/AddressSpaces.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace llvm::ptxfold;

static std::optional<unsigned> findFitting(const TemplateChoice &Choice,
                                           function_ref<bool(StringRef)> Fits) {
  for (auto [Number, Alternative] : enumerate(Choice.Alternatives))
    if (Alternative.Labels == "else" ||
        any_of(split(Alternative.Labels, ','), Fits))
      return Number;
  return std::nullopt;
}

std::optional<unsigned> TemplateChoice::find(StringRef Label) const {
  return findFitting(*this, [&](StringRef Other) { return Other == Label; });
}

std::optional<unsigned>
TemplateChoice::find(const SubtargetDesc &Target) const {
  return findFitting(*this, [&](StringRef Requirement) {
    return !whyNotMet(Requirement, Target);
  });
}

/// Takes the text before the first `|` or `)` that is outside parentheses.
static StringRef takeField(StringRef &Rest) {
  unsigned Depth = 0;
  size_t Length = 0;
  for (; Depth || !StringRef("|)").contains(Rest[Length]); ++Length)
    Depth += (Rest[Length] == '(') - (Rest[Length] == ')');
  StringRef Field = Rest.take_front(Length);
  Rest = Rest.drop_front(Length);
  return Field;
}

static unsigned takeNumber(StringRef &Rest) {
  unsigned Number = 0;
  [[maybe_unused]] bool Missing = Rest.consumeInteger(10, Number);
  assert(!Missing && "malformed template");
  return Number;
}

static TemplateChoice takeChoice(StringRef &Rest) {
  StringRef Key = takeField(Rest);
  StringRef Name = Key.take_while(isAlpha);
  TemplateChoice Choice{StringSwitch<TemplateChoice::KeyKind>(Name)
                            .Case("flag", TemplateChoice::ByFlag)
                            .Case("type", TemplateChoice::ByType)
                            .Case("space", TemplateChoice::BySpace)
                            .Case("bytes", TemplateChoice::ByBytes)
                            .Case("subtarget", TemplateChoice::BySubtarget)
                            .Case("mode", TemplateChoice::ByMode)};
  if (StringRef Operand = Key.drop_front(Name.size()); !Operand.empty())
    Choice.Operand = takeNumber(Operand);
  while (Rest.consume_front("|")) {
    auto [Labels, Text] = takeField(Rest).split('=');
    Choice.Alternatives.push_back({Labels, Text});
  }
  Rest = Rest.drop_front();
  return Choice;
}

static void takeOperands(StringRef &Rest,
                         function_ref<void(const TemplatePiece &)> Visit) {
  TemplatePiece::PieceKind Kind = TemplatePiece::Operand;
  bool WantsWideBase = Rest.consume_front("w");
  if (WantsWideBase || Rest.consume_front("a"))
    Kind = TemplatePiece::Address;
  else if (Rest.consume_front("r"))
    Kind = TemplatePiece::Register;
  else if (Rest.consume_front("h"))
    Kind = TemplatePiece::Handle;
  else if (Rest.consume_front("d"))
    Kind = TemplatePiece::Result;

  if (Kind == TemplatePiece::Result && (Rest.empty() || !isDigit(Rest[0]))) {
    Visit({TemplatePiece::AllResults});
    return;
  }
  unsigned First = takeNumber(Rest);
  unsigned Last = Rest.consume_front("-") ? takeNumber(Rest) : First;
  for (unsigned Number = First; Number <= Last; ++Number) {
    if (Number != First)
      Visit({TemplatePiece::Literal, ", "});
    Visit({Kind, "", Number, WantsWideBase});
  }
}

bool ptxfold::walkTemplate(
    StringRef Rest, function_ref<void(const TemplatePiece &)> Visit,
    function_ref<std::optional<unsigned>(const TemplateChoice &)> Choose) {
  while (!Rest.empty()) {
    if (Rest.consume_front("$(")) {
      TemplateChoice Choice = takeChoice(Rest);
      std::optional<unsigned> Chosen = Choose(Choice);
      if (!Chosen ||
          !walkTemplate(Choice.Alternatives[*Chosen].Text, Visit, Choose))
        return false;
    } else if (Rest.consume_front("$needs(")) {
      Visit({TemplatePiece::Needs, takeField(Rest)});
      Rest = Rest.drop_front();
    } else if (Rest.consume_front("$")) {
      takeOperands(Rest, Visit);
    } else {
      StringRef Text = Rest.substr(0, Rest.find('$'));
      Visit({TemplatePiece::Literal, Text});
      Rest = Rest.drop_front(Text.size());
    }
  }
  return true;
}

std::string ptxfold::spaceLabel(unsigned AS) {
  if (AS == Space::Generic)
    return "generic";
  if (AS == Space::SharedCluster)
    return "cluster";
  StringRef Qualifier = spaceQualifier(AS);
  return Qualifier.empty() ? utostr(AS) : Qualifier.drop_front().str();
}

StringRef ptxfold::textureModeLabel(const Triple &TT) {
  return TT.getOS() == Triple::NVCL ? "independent" : "unified";
}

unsigned ptxfold::countRegisters(EVT VT) {
  if (VT.isFixedLengthVector() && VT.getScalarSizeInBits() >= 32)
    return VT.getVectorNumElements();
  return VT == MVT::i128 ? 2 : 1;
}
