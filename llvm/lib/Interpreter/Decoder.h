//===- Decoder.h - From statements to instructions --------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each family of instructions has a function that takes the modifiers and
// operands it understands from a Decoder, in order, and picks a handler. A
// statement with anything left over becomes an instruction that stops the run
// if it is reached.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_INTERPRETER_DECODER_H
#define PTXFOLD_INTERPRETER_DECODER_H

#include "Interpreter/Constants.h"
#include "Interpreter/Machine.h"

namespace ptxfold {

/// A register, a constant or a symbol, plus an offset.
struct Term {
  enum KindType : uint8_t {
    Unresolved,
    Literal,
    Register,
    Special,
    /// `%clock`, `%clock64` and the other timers.
    Clock,
    /// A special register that the machine does not have.
    Unmodelled,
    Sink,
    Variable,
    Callee,
    Label,
    /// A label on `.branchtargets`, `.calltargets` or `.callprototype`.
    Table,
  };

  KindType Kind = Unresolved;
  bool Negated = false;
  /// For a register.
  uint8_t Bits = 0;
  /// `.x` to `.w`, as 0 to 3.
  uint8_t Component = 0;
  Constant::KindType LiteralKind = Constant::Signed;
  Space Home = Space::Generic;
  uint32_t Slot = ZeroSlot;
  /// A literal's bits, a symbol's address relative to Slot, or the index of a
  /// label's statement.
  uint64_t Value = 0;
  uint64_t Offset = 0;
  /// For a variable; 0 if it is unsized.
  uint64_t Size = 0;
  StringRef Name;
};

struct WrittenOperand {
  /// `a`, `a|b`, `{a, b}`, `(a, b)`, `[a]`, and forms that nothing decodes.
  enum ShapeType { Single, Pair, Vector, List, Address, Other };

  ShapeType Shape = Single;
  llvm::SmallVector<Term, 1> Terms;
};

struct Statement {
  unsigned Line = 0;
  StringRef Opcode, Mnemonic;
  /// The modifiers, without their leading dots.
  llvm::SmallVector<StringRef, 4> Modifiers;
  std::optional<Term> Guard;
  llvm::SmallVector<WrittenOperand, 3> Operands;
  /// Follows the pragma `used_bytes_mask`.
  bool HasUnusedBytes = false;
};

/// `ld`, `st` and `cvt` take registers that are wider than their type.
enum class Fit { Exact, OrWider };

class Decoder {
public:
  /// Appends the instruction for \p S to \p F.
  static void decode(Statement &S, Function &F, unsigned AddressBits,
                     bool SplitsFMA);

  StringRef opcode() const { return S.Opcode; }
  bool hasUnusedBytes() const { return S.HasUnusedBytes; }
  void reject(const Twine &Reason);

  /// \name Modifiers
  /// @{
  bool take(StringRef Modifier);
  /// Takes one of the given modifiers, and returns its index.
  std::optional<unsigned> takeAny(ArrayRef<StringRef> Choices);
  unsigned takeOne(ArrayRef<StringRef> Choices);
  /// Takes the first modifier that starts with \p Prefix.
  std::optional<StringRef> takePrefixed(StringRef Prefix);
  void ignore(ArrayRef<StringRef> Modifiers);
  /// Ordering and scope, which mean nothing where one thread runs at a time.
  void ignoreOrdering();
  bool hasType() const;
  bool hasFloatType() const;
  /// Takes the first type, which must not be wider than \p MaxWidth.
  Type takeType(unsigned MaxWidth = 64);
  Space takeSpace();
  /// Sets Instruction::Rounding. False if there is no such modifier.
  bool takeRounding();
  /// @}

  /// \name Operands
  /// Each takes the next written operand and appends to Instruction::Ops.
  /// @{
  const WrittenOperand *peek() const;
  bool nextIs(WrittenOperand::ShapeType Shape) const;
  size_t operandsLeft() const { return S.Operands.size() - Position; }
  /// Rejects the statement and returns null unless the operand has the given
  /// shape.
  const WrittenOperand *takeOperand(WrittenOperand::ShapeType Shape);
  void result(Type Ty, Fit F = Fit::Exact) { results(Ty, 1, F); }
  void source(Type Ty, Fit F = Fit::Exact) { sources(Ty, 1, F); }
  /// A 128-bit element becomes two operands.
  void results(Type Ty, unsigned Count, Fit F = Fit::Exact);
  void sources(Type Ty, unsigned Count, Fit F = Fit::Exact);
  /// `d` or `d|p`; two operands either way.
  void resultAndPredicate(Type Ty);
  /// A source that stands for \p Default if no operand is left.
  void sourceOr(Type Ty, uint64_t Default);
  /// If the address names a parameter, \p Size bytes must lie within it.
  void address(Space In, unsigned Size = 0);
  void sink() { I.Ops.push_back({SinkSlot}); }
  void constant(uint64_t Value) { I.Ops.push_back(Operand::constant(Value)); }
  /// @}

  Operand asSource(const Term &T, Type Ty, Fit F = Fit::Exact);
  Operand asResult(const Term &T, Type Ty, Fit F = Fit::Exact);

  /// Takes a result and sources. If Instruction::Ty is packed, \p Compute is
  /// applied to each lane.
  void compute(Computation Compute, Type Result, ArrayRef<Type> SourceTypes);
  /// The same, where everything has the type Instruction::Ty.
  void compute(Computation Compute, unsigned NumSources);
  /// Makes an instruction that the members in the last operand execute as one.
  void gather(Collective Gathered);

  Type addressType() const { return U64.withBits(AddressBits); }

  Instruction I;
  Function &F;
  bool SplitsFMA = false;

private:
  Decoder(Statement &S, Function &F, unsigned AddressBits)
      : F(F), S(S), AddressBits(AddressBits) {}

  void elements(Type Ty, unsigned Count, Fit How, bool AreResults);
  void checkWidth(const Term &T, Type Ty, Fit How);

  Statement &S;
  unsigned AddressBits;
  size_t Position = 0;
  std::string Rejection;
};

void doNothing(Thread &, const Instruction &);
/// Applies Instruction::Compute to the sources, and writes the first operand.
Handler computeHandler(unsigned NumSources);

/// Each of these returns the decoder for an opcode of its family, or null.
using DecodeFunction = void (*)(Decoder &);
DecodeFunction findIntegerDecoder(StringRef Opcode);
DecodeFunction findFloatDecoder(StringRef Opcode);
DecodeFunction findConversionDecoder(StringRef Opcode);
DecodeFunction findMemoryDecoder(StringRef Opcode);
DecodeFunction findControlDecoder(StringRef Opcode);
DecodeFunction findWarpDecoder(StringRef Opcode);
DecodeFunction findMatrixDecoder(StringRef Opcode);

} // namespace ptxfold

#endif // PTXFOLD_INTERPRETER_DECODER_H
