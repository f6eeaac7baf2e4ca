//===- Module.h - A PTX module, ready to run --------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the parser produces and the machine runs. Every name is resolved: a
// register is a slot of its function's frame, and a variable has its address.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_INTERPRETER_MODULE_H
#define PTXFOLD_INTERPRETER_MODULE_H

#include "Interpreter/Interpreter.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/FloatingPointMode.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"
#include <deque>
#include <optional>

namespace ptxfold {

using llvm::ArrayRef;
using llvm::StringRef;
using llvm::Twine;

struct Function;
struct Instruction;
struct Thread;
struct WarpGroup;

enum class Space : uint8_t { Shared, Const, Param, Local, Global, Generic };

struct Type {
  enum KindType : uint8_t {
    Untyped,
    Unsigned,
    Signed,
    Predicate,
    Float,
    BFloat,
    TF32,
    E4M3,
    E5M2,
    E2M3,
    E3M2,
    E2M1,
  };

  KindType Kind = Untyped;
  /// The width of one lane: f16x2 has two lanes of 16 bits.
  uint8_t Bits = 32;
  uint8_t Lanes = 1;

  /// \p Name has no leading dot.
  static std::optional<Type> fromName(StringRef Name);

  unsigned width() const { return Bits * Lanes; }
  unsigned bytes() const { return (width() + 7) / 8; }
  bool isSigned() const { return Kind == Signed; }
  bool isFloat() const { return Kind >= Float; }
  Type lane() const { return {Kind, Bits}; }
  Type withBits(unsigned NewBits) const { return {Kind, uint8_t(NewBits)}; }
  uint64_t mask() const { return ~uint64_t(0) >> (64 - Bits); }
  uint64_t signBit() const { return uint64_t(1) << (Bits - 1); }

  /// Extends the low lane of \p Value to 64 bits, as its signedness says.
  uint64_t extend(uint64_t Value) const {
    unsigned Shift = 64 - Bits;
    return isSigned() ? uint64_t(int64_t(Value << Shift) >> Shift)
                      : Value << Shift >> Shift;
  }

  bool operator==(Type Other) const {
    return Kind == Other.Kind && Bits == Other.Bits && Lanes == Other.Lanes;
  }
  bool operator!=(Type Other) const { return !(*this == Other); }
};

inline constexpr Type Pred{Type::Predicate, 1}, U32{Type::Unsigned, 32},
    S32{Type::Signed, 32}, U64{Type::Unsigned, 64}, F16{Type::Float, 16},
    F32{Type::Float, 32}, F64{Type::Float, 64};

/// The slots that every frame starts with.
enum FixedSlot : uint32_t {
  ZeroSlot,
  /// Receives the results that are discarded.
  SinkSlot,
  /// The local address of the frame's variables.
  FrameSlot,
  FirstFreeSlot,
};

/// Every operand has the value `slot + Addend`, truncated to a type. That one
/// form covers registers, constants, addresses and negated predicates. The
/// value is truncated when it is read, so the high bits of a narrow register's
/// slot may hold anything.
struct Operand {
  uint32_t Slot = ZeroSlot;
  Type Ty = U64;
  uint64_t Addend = 0;

  static Operand constant(uint64_t Value) { return {ZeroSlot, U64, Value}; }
};

struct Sources {
  uint64_t A, B, C, D;
};

using Handler = void (*)(Thread &, const Instruction &);
using Computation = uint64_t (*)(const Instruction &, const Sources &);
using Collective = void (*)(const WarpGroup &);

struct Instruction {
  Handler Execute = nullptr;
  /// The function that Execute applies, if the instruction only computes a
  /// value.
  Computation Compute = nullptr;
  /// The handler that runs once a warp's threads have all reached this
  /// instruction.
  Collective Gathered = nullptr;
  Operand Guard = Operand::constant(1);
  llvm::SmallVector<Operand, 4> Ops;

  Type Ty, SourceTy;
  Space AddressSpace = Space::Generic;
  llvm::RoundingMode Rounding = llvm::RoundingMode::NearestTiesToEven;
  bool FlushToZero = false, Saturate = false, Relu = false;
  /// Each instruction's decoder defines what these mean.
  uint8_t Mode = 0, Variant = 0;
  uint32_t Count = 0;

  unsigned Line = 0;
  /// The opcode and its modifiers, as written.
  StringRef Mnemonic;
};

/// A formal parameter, an argument or a result.
struct Parameter {
  /// The value itself, or its address if InMemory.
  Operand Where;
  /// 0 for the unsized array that takes variadic arguments.
  uint32_t Size = 0;
  bool InMemory = false;
};

struct CallSite {
  llvm::SmallVector<Parameter, 1> Results, Arguments;
};

using SpecialRegister = uint64_t (*)(const Thread &);

struct Function {
  StringRef Name;
  uint64_t Address = 0;
  bool IsKernel = false;
  /// Set by `.alias`.
  const Function *Aliasee = nullptr;
  std::vector<Parameter> Results, Parameters;
  std::optional<Dim3> RequiredBlock, LargestBlock;

  /// Empty for a declaration.
  std::vector<Instruction> Body;
  uint32_t NumSlots = FirstFreeSlot;
  uint64_t FrameSize = 0, FrameAlignment = 1;
  /// The slots that are filled on entry.
  std::vector<std::pair<uint32_t, SpecialRegister>> SpecialSlots;
  /// Instruction::Count indexes these, for a call and for an instruction that
  /// could not be decoded.
  std::vector<CallSite> CallSites;
  std::vector<std::string> Rejections;
};

/// A variable in global, const or shared memory.
struct Variable {
  StringRef Name;
  Space Home = Space::Global;
  uint64_t Address = 0, Size = 0;
  /// The bytes beyond these are zero.
  std::vector<uint8_t> Initializer;
  /// Whether Launch::External holds it.
  bool IsExternal = false;
};

struct Module {
  /// Every StringRef in the module points into Text.
  std::string Text, FileName;
  unsigned AddressBits = 32;
  std::deque<Function> Functions;
  std::deque<Variable> Variables;
};

/// Fills \p M from its Text.
llvm::Error parseModule(Module &M, const ParseOptions &Options = {});

} // namespace ptxfold

#endif // PTXFOLD_INTERPRETER_MODULE_H
