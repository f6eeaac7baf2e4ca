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

#ifndef PTXFOLD_TOOLKIT_LEXER_H
#define PTXFOLD_TOOLKIT_LEXER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

namespace ptxfold {

struct Token {
  enum KindType { End, Name, Directive, Number, String, Punctuation };

  KindType Kind = End;
  /// A directive's text includes its dot. `ld.global` is a name and a
  /// directive.
  llvm::StringRef Text;
  unsigned Line = 1;
};

class Lexer {
public:
  enum ModeType {
    Strict,
    /// For a reader that only looks for some words. A word keeps its dots, as
    /// in `ld.global.f32`, and a stray byte or quote is a token.
    Skim
  };

  explicit Lexer(llvm::StringRef Text, ModeType Mode = Strict)
      : Rest(Text), Mode(Mode) {
    advance();
  }

  const Token &peek() const { return Current; }
  bool at(Token::KindType Kind) const { return Current.Kind == Kind; }
  bool at(llvm::StringRef Text) const { return Current.Text == Text; }
  Token next();

  /// Steps over \p Text if it comes next.
  bool accept(llvm::StringRef Text);
  void expect(llvm::StringRef Text);
  llvm::StringRef expectName();
  /// Steps over what is left of line \p Number.
  void skipLine(unsigned Number);
  /// Steps past the next \p Text.
  void skipPast(llvm::StringRef Text);

  void fail(const llvm::Twine &Message) { fail(Current.Line, Message); }
  void fail(unsigned Line, const llvm::Twine &Message);
  void failExpecting(const llvm::Twine &What);
  bool failed() const { return !Failure.empty(); }
  /// `LINE: message`.
  const std::string &failure() const { return Failure; }

private:
  void advance();
  void skipBlanks();
  size_t wordLength() const;
  size_t numberLength() const;
  size_t stringLength();

  llvm::StringRef Rest;
  ModeType Mode;
  unsigned Line = 1;
  Token Current;
  std::string Failure;
};

} // namespace ptxfold

#endif // PTXFOLD_TOOLKIT_LEXER_H
