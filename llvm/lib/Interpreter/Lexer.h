//===- Lexer.h - PTX tokens -------------------------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A cursor over PTX text. It keeps the first error; from then on it is at the
// end of the text, so that every loop of the parser ends.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_INTERPRETER_LEXER_H
#define PTXFOLD_INTERPRETER_LEXER_H

#include "Module.h"

namespace ptxfold {

struct Token {
  enum KindType { End, Name, Directive, Number, String, Punctuation };

  KindType Kind = End;
  /// A directive's text includes its dot. `ld.global` is a name and a
  /// directive.
  StringRef Text;
  unsigned Line = 1;
};

class Lexer {
public:
  explicit Lexer(StringRef Text) : Rest(Text) { advance(); }

  const Token &peek() const { return Current; }
  bool at(Token::KindType Kind) const { return Current.Kind == Kind; }
  bool at(StringRef Text) const { return Current.Text == Text; }
  Token next();

  /// Steps over \p Text if it comes next.
  bool accept(StringRef Text);
  void expect(StringRef Text);
  StringRef expectName();
  /// Steps over what is left of line \p Number.
  void skipLine(unsigned Number);
  /// Steps past the next \p Text.
  void skipPast(StringRef Text);

  void fail(const Twine &Message) { fail(Current.Line, Message); }
  void fail(unsigned Line, const Twine &Message);
  void failExpecting(const Twine &What);
  bool failed() const { return !Failure.empty(); }
  /// `LINE: message`.
  const std::string &failure() const { return Failure; }

private:
  void advance();
  void skipBlanks();
  size_t wordLength() const;
  size_t numberLength() const;
  size_t stringLength();

  StringRef Rest;
  unsigned Line = 1;
  Token Current;
  std::string Failure;
};

/// The value of a constant expression.
struct Constant {
  enum KindType : uint8_t { Signed, Unsigned, Single, Double };

  KindType Kind = Signed;
  uint64_t Bits = 0;

  bool isFloat() const { return Kind >= Single; }
  /// The bits that stand for this constant in an operand of type \p Ty.
  uint64_t bitsAs(Type Ty) const;
};

/// Gives the address of the symbol \p Name, in its own space or as a generic
/// one.
using AddressOf = llvm::function_ref<uint64_t(StringRef Name, bool Generic)>;

/// Parses a constant expression, which may name symbols if \p Symbols is set.
Constant parseConstant(Lexer &Lex, AddressOf Symbols = nullptr);

} // namespace ptxfold

#endif // PTXFOLD_INTERPRETER_LEXER_H
