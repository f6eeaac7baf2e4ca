//===- Semantics.h - What LLVM IR computes ----------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Values with poison and provenance, and the operations that have no side
// effects. The generator and the oracle both compute with these.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_SEMANTICS_H
#define PTXFOLD_UTILS_GENERATE_SEMANTICS_H

#include "Memory.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instruction.h"

namespace ptxfold::generate {

/// A flag whose promise one execution of its instruction did not keep.
struct BrokenFlag {
  enum Kind { SignedWrap, UnsignedWrap, InBounds, Other };

  const llvm::Instruction *Owner;
  Kind Which;

  bool operator==(const BrokenFlag &RHS) const {
    return Owner == RHS.Owner && Which == RHS.Which;
  }
};

/// The value of an IR expression in one execution.
struct Datum {
  /// An integer or a pointer, computed as if there were no flags.
  llvm::APInt Bits;
  /// A value of any other type. Its elements may be poison.
  llvm::Constant *Composite = nullptr;
  /// The object that a pointer, or an integer made from one, is based on.
  const Object *Base = nullptr;
  /// Poison, or not determined by the IR, whatever the flags.
  bool Undefined = false;
  /// The value is poison unless all of these flags are dropped.
  llvm::SmallVector<BrokenFlag, 0> Broken;

  bool isPoison() const { return Undefined || !Broken.empty(); }
  /// Whether the value or an element is poison whatever the flags.
  bool hasUndefinedPart() const;
  /// Whether the value or an element is a NaN whose bits the IR leaves open,
  /// such as one that arithmetic produced.
  bool hasUnspecifiedNaN() const;
  uint64_t address() const { return Bits.getZExtValue(); }
  void inheritPoison(const Datum &From);

  static Datum integer(llvm::APInt Bits) { return {std::move(Bits)}; }
  static Datum pointerTo(const Object &O, llvm::Type *Ty, const Memory &Mem);
  static Datum undefined(llvm::Type *Ty, const Memory &Mem);
};

Datum evaluateConstant(const llvm::Constant &C, const Memory &Mem);

/// Evaluates an instruction or constant expression without side effects. The
/// operands of a call do not include its callee.
Datum evaluate(const llvm::User &U, llvm::ArrayRef<Datum> Operands,
               const Memory &Mem);

/// Converts between a value that is no aggregate and its bytes in memory. An
/// unspecified NaN has no bytes, because they differ between machines.
std::optional<llvm::APInt> toBytes(const Datum &D, llvm::Type *Ty,
                                   const Memory &Mem);
Datum fromBytes(const llvm::APInt &Bytes, llvm::Type *Ty, const Memory &Mem);

/// The same for any type, in \p Mem. A store fails if the value has no bytes.
Datum loadValue(Memory &Mem, uint64_t Address, llvm::Type *Ty);
bool storeValue(Memory &Mem, uint64_t Address, const Datum &D, llvm::Type *Ty);

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_SEMANTICS_H
