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
  Polynomial Sum = plus(Scale * Other.Constant);
  for (const Term &T : Other.Terms)
    Sum.addTerm(T.Product, Scale * T.Scale);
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

void Polynomial::profile(FoldingSetNodeID &ID) const {
  ID.AddInteger(Width);
  ID.AddInteger(Constant);
  for (const Term &T : Terms) {
    ID.AddInteger(T.Scale);
    ID.AddInteger(unsigned(T.Product.factors().size()));
    for (const Atom *A : T.Product.factors())
      ID.AddInteger(A->Age);
  }
}

template <typename T>
const T *PolynomialTable::Pool<T>::intern(const FoldingSetNodeID &ID,
                                          const T &Item) {
  void *Position;
  Entry<T> *Found = Entries.FindNodeOrInsertPos(ID, Position);
  if (!Found) {
    Found = new (Memory.Allocate()) Entry<T>(ID, Item);
    Entries.InsertNode(Found, Position);
  }
  return &Found->Item;
}

const Polynomial *PolynomialTable::unique(const Polynomial &P) {
  FoldingSetNodeID ID;
  P.profile(ID);
  return Polynomials.intern(ID, P);
}

const Atom *PolynomialTable::unique(Atom A) {
  FoldingSetNodeID ID;
  ID.AddInteger(A.Width);
  ID.AddPointer(A.Opaque);
  ID.AddInteger(A.Opcode);
  ID.AddPointer(A.Left);
  ID.AddPointer(A.Right);
  A.Age = Atoms.Entries.size();
  for (const Polynomial *Operand : {A.Left, A.Right})
    if (Operand)
      A.Height = std::max(A.Height, Operand->height() + 1);
  return Atoms.intern(ID, A);
}
