//===- Polynomial.cpp - The canonical form of an address ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Arithmetic is done on unsigned numbers, so that it wraps as addresses do.
//
//===----------------------------------------------------------------------===//

#include "Addressing/Polynomial.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace llvm::ptxfold;

static bool isOlder(const Atom *A, const Atom *B) { return A->Age < B->Age; }

std::optional<Monomial> Monomial::times(const Monomial &Other) const {
  Monomial Product;
  Product.Degree = Degree + Other.Degree;
  if (Product.Degree > Factors.size())
    return std::nullopt;
  ArrayRef<const Atom *> A = factors(), B = Other.factors();
  std::merge(A.begin(), A.end(), B.begin(), B.end(), Product.Factors.begin(),
             isOlder);
  return Product;
}

std::optional<Monomial> Monomial::over(const Monomial &Divisor) const {
  ArrayRef<const Atom *> A = factors(), B = Divisor.factors();
  if (!std::includes(A.begin(), A.end(), B.begin(), B.end(), isOlder))
    return std::nullopt;
  Monomial Quotient;
  Quotient.Degree = Degree - Divisor.Degree;
  std::set_difference(A.begin(), A.end(), B.begin(), B.end(),
                      Quotient.Factors.begin(), isOlder);
  return Quotient;
}

bool Monomial::operator<(const Monomial &Other) const {
  if (Degree != Other.Degree)
    return Degree > Other.Degree;
  ArrayRef<const Atom *> A = factors(), B = Other.factors();
  return std::lexicographical_compare(A.begin(), A.end(), B.begin(), B.end(),
                                      isOlder);
}

Polynomial::Polynomial(unsigned Width, uint64_t Constant)
    : Constant(SignExtend64(Constant, Width)), Width(Width) {}

Polynomial::Polynomial(unsigned Width, const Term &T) : Width(Width) {
  addTerm(T.Product, T.Scale);
}

Polynomial::Polynomial(const Atom *A)
    : Polynomial(A->Width, Term{Monomial(A), 1}) {}

void Polynomial::addTerm(const Monomial &Product, uint64_t Scale) {
  if (Product.factors().empty()) {
    Constant = SignExtend64(Scale + Constant, Width);
    return;
  }
  auto *At = partition_point(
      Terms, [&](const Term &T) { return T.Product < Product; });
  if (At == Terms.end() || !(At->Product == Product))
    At = Terms.insert(At, {Product, 0});
  At->Scale = SignExtend64(Scale + At->Scale, Width);
  if (At->Scale == 0)
    Terms.erase(At);
}

int64_t Polynomial::scaleOf(const Monomial &Product) const {
  for (const Term &T : Terms)
    if (T.Product == Product)
      return T.Scale;
  return 0;
}

unsigned Polynomial::height() const {
  unsigned Height = 0;
  for (const Term &T : Terms)
    for (const Atom *A : T.Product.factors())
      Height = std::max(Height, A->Height);
  return Height;
}

Polynomial Polynomial::withConstant(uint64_t NewConstant) const {
  Polynomial Result = *this;
  Result.Constant = SignExtend64(NewConstant, Width);
  return Result;
}

Polynomial Polynomial::plus(const Polynomial &Other, uint64_t Scale) const {
  assert(Width == Other.Width && "adding polynomials of different widths");
  Polynomial Sum(Width, Constant + Scale * Other.Constant);
  ArrayRef<Term> Own = Terms;
  for (const Term &T : Other.Terms) {
    while (!Own.empty() && Own.front().Product < T.Product)
      Sum.Terms.push_back(Own.consume_front());
    uint64_t Total = Scale * T.Scale;
    if (!Own.empty() && Own.front().Product == T.Product)
      Total += Own.consume_front().Scale;
    if (int64_t Wrapped = SignExtend64(Total, Width))
      Sum.Terms.push_back({T.Product, Wrapped});
  }
  append_range(Sum.Terms, Own);
  return Sum;
}

std::optional<Polynomial> Polynomial::times(const Polynomial &Other) const {
  Polynomial Result = Polynomial(Width, 0).plus(Other, Constant);
  for (const Term &A : Terms) {
    Result.addTerm(A.Product, uint64_t(A.Scale) * Other.Constant);
    for (const Term &B : Other.Terms) {
      std::optional<Monomial> Product = A.Product.times(B.Product);
      if (!Product)
        return std::nullopt;
      Result.addTerm(*Product, uint64_t(A.Scale) * B.Scale);
    }
  }
  if (Result.Terms.size() > MaxTerms)
    return std::nullopt;
  return Result;
}

unsigned PolynomialTable::SameValue::getHashValue(WithConstant Key) {
  using Pair = DenseMapInfo<std::pair<unsigned, uint64_t>>;
  unsigned Hash = Pair::getHashValue({Key.first->width(), Key.second});
  for (const Term &T : Key.first->terms())
    for (const Atom *A : T.Product.factors())
      Hash = Pair::getHashValue({Hash + A->Age, T.Scale});
  return Hash;
}

bool PolynomialTable::SameValue::isEqual(WithConstant Key,
                                         const Polynomial *P) {
  return P != getEmptyKey() && P != getTombstoneKey() &&
         P->constant() == Key.second && P->width() == Key.first->width() &&
         P->terms() == Key.first->terms();
}

const Polynomial *PolynomialTable::unique(const Polynomial &P,
                                          int64_t Constant) {
  if (auto Found = Polynomials.find_as(WithConstant(&P, Constant));
      Found != Polynomials.end())
    return *Found;
  auto *New =
      new (PolynomialMemory.Allocate()) Polynomial(P.withConstant(Constant));
  Polynomials.insert(New);
  return New;
}

const Atom *PolynomialTable::unique(Atom A) {
  A.Age = Atoms.size();
  const Atom *&Entry = Atoms[{A.Width, A.Opaque, A.Opcode, A.Left, A.Right}];
  if (Entry)
    return Entry;
  for (const Polynomial *Operand : {A.Left, A.Right})
    if (Operand)
      A.Height = std::max(A.Height, Operand->height() + 1);
  return Entry = new (AtomMemory.Allocate()) Atom(A);
}
