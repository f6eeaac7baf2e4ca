//===- Constants.cpp - PTX's constant expressions -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Constants.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/bit.h"

using namespace llvm;

namespace ptxfold {

uint64_t Constant::bitsAs(Type Ty) const {
  if (Ty == Pred)
    return Bits != 0;
  if (!isFloat() && Ty != F32 && Ty != F64)
    return Bits;
  if (Kind == Single && Ty.width() != 64)
    return Bits;
  double Value = Kind == Double   ? bit_cast<double>(Bits)
                 : Kind == Single ? bit_cast<float>(uint32_t(Bits))
                                  : double(int64_t(Bits));
  if (Ty.width() == 64)
    return bit_cast<uint64_t>(Value);
  return bit_cast<uint32_t>(float(Value));
}

namespace {

/// PTX's constant expressions have the operators and precedence of C.
class ConstantParser {
public:
  ConstantParser(Lexer &Lex, AddressOf Symbols) : Lex(Lex), Symbols(Symbols) {}

  Constant parseConditional();

private:
  static constexpr unsigned MaxDepth = 200;

  Constant parseBinary(unsigned LeastPrecedence);
  Constant parseUnary();
  Constant parsePrimary();
  Constant parseNumber();
  Constant parseParenthesized();
  Constant apply(StringRef Operator, Constant Left, Constant Right);
  template <typename ParseFn> Constant nested(ParseFn Parse);

  Lexer &Lex;
  AddressOf Symbols;
  unsigned Depth = 0;
};

} // namespace

template <typename ParseFn> Constant ConstantParser::nested(ParseFn Parse) {
  if (Depth == MaxDepth) {
    Lex.fail("this expression is nested too deeply");
    return {};
  }
  ++Depth;
  Constant Result = (this->*Parse)();
  --Depth;
  return Result;
}

Constant ConstantParser::parseNumber() {
  Token Number = Lex.next();
  StringRef Text = Number.Text;
  Constant Result;
  bool Invalid;
  if (Text.consume_front_insensitive("0f")) {
    Result.Kind = Constant::Single;
    Invalid = Text.size() != 8 || Text.getAsInteger(16, Result.Bits);
  } else if (Text.consume_front_insensitive("0d")) {
    Result.Kind = Constant::Double;
    Invalid = Text.size() != 16 || Text.getAsInteger(16, Result.Bits);
  } else if (!Text.starts_with_insensitive("0x") &&
             Text.find_first_of(".eE") != StringRef::npos) {
    double Value = 0;
    Invalid = !to_float(Text, Value);
    Result = {Constant::Double, bit_cast<uint64_t>(Value)};
  } else {
    bool HasSuffix = Text.consume_back("U");
    Invalid = Text.getAsInteger(0, Result.Bits);
    if (HasSuffix || int64_t(Result.Bits) < 0)
      Result.Kind = Constant::Unsigned;
  }
  if (Invalid)
    Lex.fail(Number.Line, "'" + Number.Text.take_front(60) +
                              "' is not a number of at most 64 bits");
  return Result;
}

/// Parses what follows an opening parenthesis: a cast, or an expression.
Constant ConstantParser::parseParenthesized() {
  if (Lex.at(".s64") || Lex.at(".u64")) {
    bool IsSigned = Lex.next().Text == ".s64";
    Lex.expect(")");
    return {IsSigned ? Constant::Signed : Constant::Unsigned,
            nested(&ConstantParser::parseUnary).Bits};
  }
  Constant Result = nested(&ConstantParser::parseConditional);
  Lex.expect(")");
  return Result;
}

Constant ConstantParser::parsePrimary() {
  if (Lex.accept("("))
    return parseParenthesized();
  if (Lex.at(Token::Number)) {
    Constant Number = parseNumber();
    if (!Symbols || !Lex.accept("("))
      return Number;
    // 0xFF00(x) is the second byte of x.
    uint64_t Selected = parseParenthesized().Bits & Number.Bits;
    return {Constant::Unsigned, Selected >> (countr_zero(Number.Bits) % 64)};
  }
  if (Lex.accept("WARP_SZ"))
    return {Constant::Signed, 32};
  if (!Symbols || !Lex.at(Token::Name)) {
    Lex.failExpecting("a constant");
    return {};
  }
  StringRef Name = Lex.next().Text;
  if (Name != "generic" || !Lex.accept("("))
    return {Constant::Unsigned, Symbols(Name, /*Generic=*/false)};
  uint64_t Address = Symbols(Lex.expectName(), /*Generic=*/true);
  Lex.expect(")");
  return {Constant::Unsigned, Address};
}

Constant ConstantParser::parseUnary() {
  if (!Lex.at("+") && !Lex.at("-") && !Lex.at("~") && !Lex.at("!"))
    return parsePrimary();
  char Operator = Lex.next().Text[0];
  Constant Value = nested(&ConstantParser::parseUnary);
  if (Operator == '~')
    return {Constant::Unsigned, ~Value.Bits};
  if (Operator == '!')
    return {Constant::Signed, !Value.Bits};
  if (Operator == '+')
    return Value;
  if (!Value.isFloat())
    return {Value.Kind, -Value.Bits};
  Type Ty = Value.Kind == Constant::Single ? F32 : F64;
  return {Value.Kind, Value.Bits ^ Ty.signBit()};
}

Constant ConstantParser::apply(StringRef Operator, Constant Left,
                               Constant Right) {
  uint64_t A = Left.Bits, B = Right.Bits;
  if (Left.isFloat() || Right.isFloat()) {
    Lex.fail("floating-point constant expressions are not supported");
    return {};
  }
  if (Operator == "<<")
    return {Left.Kind, A << (B % 64)};
  if (Operator == ">>")
    return {Left.Kind, Left.Kind == Constant::Signed
                           ? uint64_t(int64_t(A) >> (B % 64))
                           : A >> (B % 64)};

  Constant::KindType Kind = std::max(Left.Kind, Right.Kind);
  bool IsSigned = Kind == Constant::Signed;
  if (Operator == "/" || Operator == "%") {
    if (B == 0) {
      Lex.fail("this constant expression divides by zero");
      return {};
    }
    if (Operator == "%")
      return {Constant::Signed, A % B};
    if (!IsSigned)
      return {Kind, A / B};
    return {Kind, int64_t(B) == -1 ? -A : uint64_t(int64_t(A) / int64_t(B))};
  }

  bool Less = IsSigned ? int64_t(A) < int64_t(B) : A < B;
  return StringSwitch<Constant>(Operator)
      .Case("*", {Kind, A * B})
      .Case("+", {Kind, A + B})
      .Case("-", {Kind, A - B})
      .Case("&", {Kind, A & B})
      .Case("^", {Kind, A ^ B})
      .Case("|", {Kind, A | B})
      .Case("<", {Constant::Signed, Less})
      .Case(">=", {Constant::Signed, !Less})
      .Case("<=", {Constant::Signed, Less || A == B})
      .Case(">", {Constant::Signed, !Less && A != B})
      .Case("==", {Constant::Signed, A == B})
      .Case("!=", {Constant::Signed, A != B})
      .Case("&&", {Constant::Signed, A && B})
      .Default({Constant::Signed, A || B});
}

/// Returns 0 if \p Text is not a binary operator.
static unsigned precedenceOf(StringRef Text) {
  return StringSwitch<unsigned>(Text)
      .Cases({"*", "/", "%"}, 10)
      .Cases({"+", "-"}, 9)
      .Cases({"<<", ">>"}, 8)
      .Cases({"<", ">", "<=", ">="}, 7)
      .Cases({"==", "!="}, 6)
      .Case("&", 5)
      .Case("^", 4)
      .Case("|", 3)
      .Case("&&", 2)
      .Case("||", 1)
      .Default(0);
}

Constant ConstantParser::parseBinary(unsigned LeastPrecedence) {
  Constant Left = parseUnary();
  while (precedenceOf(Lex.peek().Text) >= LeastPrecedence) {
    StringRef Operator = Lex.next().Text;
    Left = apply(Operator, Left, parseBinary(precedenceOf(Operator) + 1));
  }
  return Left;
}

Constant ConstantParser::parseConditional() {
  Constant Condition = parseBinary(1);
  if (!Lex.accept("?"))
    return Condition;
  Constant IfTrue = nested(&ConstantParser::parseConditional);
  Lex.expect(":");
  Constant IfFalse = nested(&ConstantParser::parseConditional);
  return Condition.Bits ? IfTrue : IfFalse;
}

Constant parseConstant(Lexer &Lex, AddressOf Symbols) {
  return ConstantParser(Lex, Symbols).parseConditional();
}

} // namespace ptxfold
