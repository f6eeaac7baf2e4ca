//===- Tokens.h - The tokens of preprocessed C and C++ ----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_SOURCE_TOKENS_H
#define PTXFOLD_NVCC_SOURCE_TOKENS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringExtras.h"
#include <vector>

namespace ptxfold::nvcc {

/// An operator is one token for each character, except for `->` and `::`. A
/// directive is one token, but a line marker is none.
struct Token {
  bool operator==(llvm::StringRef Other) const { return Text == Other; }
  bool operator!=(llvm::StringRef Other) const { return Text != Other; }
  bool isName() const;
  bool isNumber() const;
  bool isString() const { return Text.ends_with("\"") && !isDirective(); }
  bool isDirective() const { return Text.starts_with("#"); }

  /// Part of the text that was read.
  llvm::StringRef Text;
  /// Where the line markers say that it comes from. The name is still quoted.
  llvm::StringRef File;
  unsigned Line = 0;
  bool IsInSystemHeader = false;
};

std::vector<Token> tokenize(llvm::StringRef Text);

/// The preprocessed C++ that cicc has read. It is large, so it is split into
/// tokens only if they are needed.
class SourceFile {
public:
  explicit SourceFile(std::string Text) : Text(std::move(Text)) {}
  SourceFile(const SourceFile &) = delete;

  llvm::StringRef text() const { return Text; }
  llvm::ArrayRef<Token> tokens() const {
    if (Tokens.empty())
      Tokens = tokenize(Text);
    return Tokens;
  }

private:
  std::string Text;
  mutable std::vector<Token> Tokens;
};

/// A line of \p Text, counting from 1. It is empty if there is none.
llvm::StringRef lineOf(llvm::StringRef Text, unsigned Number);

/// The tokens from the opening bracket that starts \p Tokens to its partner.
llvm::ArrayRef<Token> bracketed(llvm::ArrayRef<Token> Tokens);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_SOURCE_TOKENS_H
