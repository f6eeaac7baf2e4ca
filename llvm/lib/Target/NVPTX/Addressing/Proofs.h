//===- Proofs.h - When arithmetic may leave an extension ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The facts that the decomposer may use, each answered with the rule that
// proves it.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ADDRESSING_PROOFS_H
#define PTXFOLD_ADDRESSING_PROOFS_H

#include "Addressing/Rules.h"
#include "llvm/ADT/APInt.h"
#include <optional>

namespace llvm {
class BinaryOperator;
class ConstantRange;
class DataLayout;
class Value;

namespace ptxfold {

class Polynomial;
class RangeFacts;

/// The rule by which \p Op, an add, sub, mul, shl or `or`, gives the result
/// that add, sub, mul or shl would give on unbounded integers.
std::optional<Rule> proveNoWrap(const BinaryOperator &Op, bool Signed,
                                RangeFacts &Ranges);

/// Whether \p Op is an `or` whose operands share no bit, and so an add.
bool isDisjointOr(const BinaryOperator &Op);

/// Rule::BoundedDifference. Given that B - A is \p Difference modulo 2^width,
/// whether their extensions differ by exactly the signed \p Difference.
bool differByExactly(const ConstantRange &A, const ConstantRange &B,
                     const APInt &Difference, bool Signed);

/// Rule::LowBits. The bits of \p P's constant below any that its terms can
/// set. Adding them carries nowhere.
uint64_t constantBelowTerms(const Polynomial &P, const DataLayout &DL);

/// Rule::AlignedWindow. The bits of \p P's constant below some power of two
/// that divides its large terms, if they and its small terms stay below it.
uint64_t constantInsideWindow(const Polynomial &P, RangeFacts &Ranges,
                              const DataLayout &DL);

/// Rule::XorBits. An xor, as `(Left ^ Right ^ Flipped) + Added` without carry.
struct XorParts {
  /// Right may be null.
  Value *Left, *Right;
  APInt Flipped, Added;
};
XorParts splitXor(const BinaryOperator &Xor);

/// A division by a constant that rounds down: udiv, lshr or ashr.
struct Division {
  APInt Divisor;
  /// Whether the dividend is signed, and may be negative.
  bool Signed;
};
std::optional<Division> asDivision(const BinaryOperator &Op,
                                   RangeFacts &Ranges);

/// Rule::Quotient. The part of the constant in \p Form, the polynomial of \p
/// Dividend, that can be subtracted without wrap, and either is a multiple of
/// the divisor or cannot affect the quotient.
uint64_t constantOutsideQuotient(Value *Dividend, const Polynomial &Form,
                                 const Division &By, RangeFacts &Ranges,
                                 const DataLayout &DL);

/// Whether \p V may be poison, by a flag, though its operands are not.
bool mayBreakFlags(const Value *V, RangeFacts &Ranges);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ADDRESSING_PROOFS_H
