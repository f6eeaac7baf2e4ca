//===- Lexer.cpp - PTX tokens ---------------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Toolkit/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ptxfold {

static bool isWordCharacter(char C) {
  return isAlnum(C) || C == '_' || C == '$';
}

void Lexer::skipBlanks() {
  while (!Rest.empty()) {
    size_t Length = 1;
    if (Rest.starts_with("//")) {
      Length = Rest.find('\n');
    } else if (Rest.starts_with("/*")) {
      Length = Rest.find("*/", 2);
      if (Length == StringRef::npos)
        return fail(Line, "this comment has no end");
      Line += Rest.take_front(Length).count('\n');
      Length += 2;
    } else if (isSpace(Rest[0])) {
      Line += Rest[0] == '\n';
    } else {
      return;
    }
    Rest = Rest.substr(Length);
  }
}

size_t Lexer::wordLength() const {
  size_t Length = 1;
  while (Length < Rest.size()) {
    if (isWordCharacter(Rest[Length]) || (Mode == Skim && Rest[Length] == '.'))
      ++Length;
    else if (Rest.substr(Length).starts_with("::") &&
             Rest.take_front(Length).contains('.'))
      Length += 2;
    else
      break;
  }
  return Length;
}

size_t Lexer::numberLength() const {
  bool IsHex = Rest.size() > 1 && StringRef("xXfFdD").contains(Rest[1]);
  size_t Length = 1;
  for (; Length < Rest.size(); ++Length) {
    char C = Rest[Length];
    bool IsExponentSign =
        !IsHex && (C == '+' || C == '-') && toLower(Rest[Length - 1]) == 'e';
    if (!isAlnum(C) && C != '.' && !IsExponentSign)
      break;
  }
  return Length;
}

size_t Lexer::stringLength() {
  for (size_t I = 1; I < Rest.size() && Rest[I] != '\n'; ++I) {
    if (Rest[I] == '"')
      return I + 1;
    I += Rest[I] == '\\';
  }
  if (Mode == Strict)
    fail(Line, "this string has no end");
  return 1;
}

void Lexer::advance() {
  skipBlanks();
  if (Rest.empty()) {
    Current = {Token::End, "", Current.Line};
    return;
  }

  char First = Rest[0], Second = Rest.size() > 1 ? Rest[1] : 0;
  Token::KindType Kind = Token::Punctuation;
  size_t Length = 1;
  if (isDigit(First)) {
    Kind = Token::Number;
    Length = numberLength();
  } else if (isWordCharacter(First) ||
             ((First == '%' || First == '.') && isWordCharacter(Second))) {
    Kind = First == '.' ? Token::Directive : Token::Name;
    Length = wordLength();
  } else if (First == '"') {
    Kind = Token::String;
    Length = stringLength();
  } else if (!isPrint(First) && Mode == Strict) {
    fail(Line, "byte 0x" + utohexstr(uint8_t(First)) + " is not PTX text");
  } else if ((First == Second && StringRef("<>=&|").contains(First)) ||
             (Second == '=' && StringRef("<>!").contains(First))) {
    Length = 2;
  }
  if (failed())
    return;
  Current = {Kind, Rest.take_front(Length), Line};
  Rest = Rest.substr(Length);
}

Token Lexer::next() {
  Token Result = Current;
  advance();
  return Result;
}

bool Lexer::accept(StringRef Text) {
  if (!at(Text))
    return false;
  advance();
  return true;
}

void Lexer::expect(StringRef Text) {
  if (!accept(Text))
    failExpecting("'" + Text + "'");
}

StringRef Lexer::expectName() {
  if (!at(Token::Name))
    failExpecting("a name");
  return next().Text;
}

void Lexer::skipLine(unsigned Number) {
  while (!at(Token::End) && Current.Line == Number)
    advance();
}

void Lexer::skipPast(StringRef Text) {
  while (!at(Token::End) && !at(Text))
    advance();
  expect(Text);
}

void Lexer::fail(unsigned AtLine, const Twine &Message) {
  if (!failed())
    Failure = (Twine(AtLine) + ": " + Message).str();
  Rest = "";
  Current = {Token::End, "", AtLine};
}

void Lexer::failExpecting(const Twine &What) {
  if (at(Token::End))
    fail("expected " + What + ", found the end of the file");
  else
    fail("expected " + What + ", found '" + Current.Text.take_front(60) + "'");
}

} // namespace ptxfold
