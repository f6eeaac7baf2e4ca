//===- Tokens.cpp - The tokens of preprocessed C and C++ ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source/Tokens.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

static bool isNameCharacter(char C) {
  return isAlnum(C) || C == '_' || C == '$' || C == '\\' || !isASCII(C);
}

bool Token::isNumber() const {
  return isDigit(Text[0]) || (Text[0] == '.' && Text.size() > 1);
}

bool Token::isName() const {
  return isNameCharacter(Text.front()) && isNameCharacter(Text.back()) &&
         !isNumber();
}

static size_t quotedLength(StringRef Text) {
  size_t Length = 1;
  while (Length < Text.size() && Text[Length] != Text[0] &&
         Text[Length] != '\n')
    Length += Text[Length] == '\\' ? 2 : 1;
  return Length + 1;
}

static size_t numberLength(StringRef Text) {
  size_t Length = 1;
  while (Length < Text.size() &&
         (isAlnum(Text[Length]) || StringRef("._'").contains(Text[Length]) ||
          (StringRef("+-").contains(Text[Length]) &&
           StringRef("eEpP").contains(Text[Length - 1]))))
    ++Length;
  return Length;
}

static size_t tokenLength(StringRef Text) {
  if (Text[0] == '#')
    return Text.find('\n');
  if (isDigit(Text[0]) ||
      (Text[0] == '.' && Text.size() > 1 && isDigit(Text[1])))
    return numberLength(Text);
  if (Text[0] == '"' || Text[0] == '\'')
    return quotedLength(Text);
  StringRef Name = Text.take_while(isNameCharacter);
  if (Name.empty())
    return Text.starts_with("->") || Text.starts_with("::") ? 2 : 1;

  StringRef Rest = Text.drop_front(Name.size());
  if (Rest.starts_with("\"") &&
      is_contained({"R", "LR", "uR", "UR", "u8R"}, Name)) {
    std::string End = ")" + Rest.drop_front().split('(').first.str() + "\"";
    return std::min(Text.find(End), Text.size()) + End.size();
  }
  if ((Rest.starts_with("\"") || Rest.starts_with("'")) &&
      is_contained({"L", "u", "U", "u8"}, Name))
    return Name.size() + quotedLength(Rest);
  return Name.size();
}

/// Moves \p Place to the line before the one that \p Directive names.
static bool readLineMarker(StringRef Directive, Token &Place) {
  StringRef Rest = Directive.drop_front().ltrim();
  Rest.consume_front("line ");
  if (Rest.consumeInteger(10, Place.Line))
    return false;
  --Place.Line;
  if (Rest = Rest.ltrim(); Rest.starts_with("\"")) {
    Place.File = Rest.take_front(quotedLength(Rest));
    Place.IsInSystemHeader = Rest.substr(Place.File.size()).contains('3');
  }
  return true;
}

std::vector<Token> nvcc::tokenize(StringRef Text) {
  std::vector<Token> Tokens;
  Token Next;
  while (!Text.empty()) {
    Next.Text = Text.take_front(isSpace(Text[0]) ? 1 : tokenLength(Text));
    Text = Text.drop_front(Next.Text.size());
    if (!isSpace(Next.Text[0]) &&
        !(Next.isDirective() && readLineMarker(Next.Text, Next)))
      Tokens.push_back(Next);
    Next.Line += Next.Text.count('\n');
  }
  return Tokens;
}

StringRef nvcc::lineOf(StringRef Text, unsigned Number) {
  for (; Number > 1 && Text.contains('\n'); --Number)
    Text = Text.substr(Text.find('\n') + 1);
  return Number > 1 ? Text.take_back(0) : Text.split('\n').first;
}

ArrayRef<Token> nvcc::bracketed(ArrayRef<Token> Tokens) {
  int Depth = 0;
  for (auto [Index, T] : enumerate(Tokens)) {
    Depth += StringRef("([{").contains(T.Text[0]) -
             StringRef(")]}").contains(T.Text[0]);
    if (Depth <= 0)
      return Tokens.take_front(Index + 1);
  }
  return Tokens;
}
