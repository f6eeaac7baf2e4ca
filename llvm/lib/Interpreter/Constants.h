//===- Constants.h - PTX's constant expressions -----------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_INTERPRETER_CONSTANTS_H
#define PTXFOLD_INTERPRETER_CONSTANTS_H

#include "Interpreter/Module.h"
#include "Toolkit/Lexer.h"

namespace ptxfold {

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

#endif // PTXFOLD_INTERPRETER_CONSTANTS_H
