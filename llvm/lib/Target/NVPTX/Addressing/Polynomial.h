//===- Polynomial.h - The canonical form of an address --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An address is a polynomial over atoms, modulo 2^Width. However the source
// spelled them, two addresses that differ by a constant or a stride have
// polynomials that differ by just that:
//
//   &p[(y + 1) * n + x]   is   p + 4*y*n + 4*n + 4*x
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ADDRESSING_POLYNOMIAL_H
#define PTXFOLD_ADDRESSING_POLYNOMIAL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Allocator.h"
#include <array>
#include <optional>

namespace llvm {
class Value;

namespace ptxfold {

struct Atom;

/// A product of atoms, oldest first. The empty product is 1.
class Monomial {
public:
  Monomial() = default;
  explicit Monomial(const Atom *A) : Factors{A}, Degree(1) {}

  ArrayRef<const Atom *> factors() const { return {Factors.data(), Degree}; }
  /// Nothing if the product would have too many factors.
  std::optional<Monomial> times(const Monomial &Other) const;
  /// Nothing unless \p Divisor divides this monomial.
  std::optional<Monomial> over(const Monomial &Divisor) const;

  bool operator==(const Monomial &Other) const {
    return Factors == Other.Factors;
  }
  /// Higher degrees come first.
  bool operator<(const Monomial &Other) const;

private:
  std::array<const Atom *, 4> Factors{};
  unsigned Degree = 0;
};

struct Term {
  Monomial Product;
  int64_t Scale;

  bool operator==(const Term &Other) const {
    return Scale == Other.Scale && Product == Other.Product;
  }
};

/// Sorted terms and a constant. Numbers are kept sign-extended from the width.
class Polynomial {
public:
  /// Bounds the work for one address. Longer sums stay opaque.
  static constexpr unsigned MaxTerms = 12;

  Polynomial(unsigned Width, uint64_t Constant);
  Polynomial(unsigned Width, const Term &T);
  explicit Polynomial(const Atom *A);

  unsigned width() const { return Width; }
  int64_t constant() const { return Constant; }
  ArrayRef<Term> terms() const { return Terms; }
  bool isConstant() const { return Terms.empty(); }
  /// The coefficient of \p Product; zero if it does not occur.
  int64_t scaleOf(const Monomial &Product) const;

  /// The greatest height of its atoms.
  unsigned height() const;

  Polynomial withConstant(uint64_t NewConstant) const;
  Polynomial plus(uint64_t Addend) const {
    return withConstant(Addend + Constant);
  }
  /// This plus \p Scale times \p Other.
  Polynomial plus(const Polynomial &Other, uint64_t Scale = 1) const;
  Polynomial minus(const Polynomial &Other) const { return plus(Other, -1); }
  /// Nothing if the product has too many terms or too high a degree.
  std::optional<Polynomial> times(const Polynomial &Other) const;

private:
  void addTerm(const Monomial &Product, uint64_t Scale);

  SmallVector<Term, 4> Terms;
  int64_t Constant = 0;
  unsigned Width;
};

/// What a polynomial does not look into.
struct Atom {
  unsigned Width;
  /// If set, the atom is the low Width bits of this integer or pointer.
  Value *Opaque = nullptr;
  /// Otherwise it is this IR cast or binary operation on unique polynomials.
  unsigned Opcode = 0;
  const Polynomial *Left = nullptr, *Right = nullptr;
  /// Orders atoms the same way in every run.
  unsigned Age = 0;
  /// How deeply atoms nest in it.
  unsigned Height = 0;
};

/// Owns one copy of each atom and polynomial, to be compared by address.
class PolynomialTable {
public:
  const Polynomial *unique(const Polynomial &P) {
    return unique(P, P.constant());
  }
  /// Identifies \p P up to its constant.
  const Polynomial *variablePart(const Polynomial &P) { return unique(P, 0); }

  const Atom *opaque(Value *V, unsigned Width) { return unique({Width, V}); }
  const Atom *extension(unsigned Opcode, const Polynomial &P, unsigned Width) {
    return unique(Atom{Width, nullptr, Opcode, unique(P)});
  }
  const Atom *operation(unsigned Opcode, const Polynomial &Left,
                        const Polynomial &Right) {
    return unique(
        Atom{Left.width(), nullptr, Opcode, unique(Left), unique(Right)});
  }

private:
  /// The terms of a polynomial with another constant, which saves a copy.
  using WithConstant = std::pair<const Polynomial *, int64_t>;
  struct SameValue : DenseMapInfo<const Polynomial *> {
    using DenseMapInfo::isEqual;
    static unsigned getHashValue(WithConstant Key);
    static unsigned getHashValue(const Polynomial *P) {
      return getHashValue({P, P->constant()});
    }
    static bool isEqual(WithConstant Key, const Polynomial *P);
  };

  const Polynomial *unique(const Polynomial &P, int64_t Constant);
  const Atom *unique(Atom A);

  SpecificBumpPtrAllocator<Atom> AtomMemory;
  SpecificBumpPtrAllocator<Polynomial> PolynomialMemory;
  DenseMap<std::tuple<unsigned, Value *, unsigned, const Polynomial *,
                      const Polynomial *>,
           const Atom *>
      Atoms;
  DenseSet<const Polynomial *, SameValue> Polynomials;
};

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ADDRESSING_POLYNOMIAL_H
