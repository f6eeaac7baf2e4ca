//===- Decoder.h - Read one line of a listing -------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The function for an opcode takes the modifiers and operands that it models,
// and returns what the instruction does. If anything is left, the instruction
// is not modelled, so an unknown modifier is never ignored.
//
// NVIDIA does not document machine instructions. Their meanings were inferred
// from the code that ptxas writes for each PTX instruction.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_SASS_DECODER_H
#define PTXFOLD_UTILS_SASS_DECODER_H

#include "Thread.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

namespace ptxfold::sass {

/// The index of the instruction that follows each label.
using LabelMap = llvm::StringMap<size_t>;

class Decoder {
public:
  /// \p Text has no `.reuse`. \p Encoding is its first eight bytes.
  Decoder(llvm::StringRef Text, uint64_t Encoding, const LabelMap &Labels);

  /// Without the U of a uniform instruction, which one thread cannot tell from
  /// the ordinary one.
  llvm::StringRef opcode() const { return Opcode; }
  Operand guard() { return parse(Guard, /*IsPair=*/false); }

  /// Removes the modifier \p Name, and says whether it was there.
  bool take(llvm::StringRef Name);
  /// The same for the first of \p Names that is there. Gives its index.
  std::optional<unsigned> takeOneOf(llvm::ArrayRef<llvm::StringRef> Names);

  size_t operandsLeft() const { return Operands.size() - Taken; }
  llvm::StringRef peek() const;
  llvm::StringRef next();
  bool atPredicate() const;
  /// Removes \p Prefix from the next operand, and says whether it was there.
  bool takePrefix(llvm::StringRef Prefix);
  /// The same for the first of \p Suffixes that is there. Gives its index.
  std::optional<unsigned> takeSuffix(llvm::ArrayRef<llvm::StringRef> Suffixes);

  Operand result(bool IsPair = false);
  /// The next operand if it is a predicate, and otherwise PT.
  Operand optionalPredicateResult();
  Operand source(bool IsPair = false);
  /// The next operand, or zero if there is none.
  Operand optionalSource();
  Operand floatSource();
  /// The terms of an address such as `desc[UR4][R2.64+0x10]`.
  llvm::SmallVector<Operand, 3> address();
  size_t label();
  /// The listing omits the bits of a NaN, so these come from the encoding.
  uint32_t encodedLiteral() const { return Encoding >> 32; }

  /// Marks the instruction as not modelled.
  Action refuse();
  bool succeeded() const {
    return !IsRefused && Modifiers.empty() && !operandsLeft();
  }

private:
  Operand parse(llvm::StringRef Text, bool IsPair);
  unsigned parseRegister(llvm::StringRef Text);
  void parseBankAddress(llvm::StringRef Text, Operand &Op);

  llvm::StringRef Guard, Opcode;
  llvm::SmallVector<llvm::StringRef> Modifiers, Operands;
  size_t Taken = 0;
  uint64_t Encoding;
  const LabelMap &Labels;
  bool IsRefused = false;
};

using DecodeFunction = Action (*)(Decoder &);

/// Each of these returns null for an opcode that is not in its group.
DecodeFunction findIntegerInstruction(llvm::StringRef Opcode);
DecodeFunction findPredicateInstruction(llvm::StringRef Opcode);
DecodeFunction findFloatInstruction(llvm::StringRef Opcode);
DecodeFunction findControlInstruction(llvm::StringRef Opcode);

} // namespace ptxfold::sass

#endif // PTXFOLD_UTILS_SASS_DECODER_H
