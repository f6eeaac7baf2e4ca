//===- WidthEquations.h - Which integers have equal widths ------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// nvcc's C has a cast for every conversion. So two operands, the two sides of
// an assignment, or an argument and its parameter have the same type:
//
//   long long x; x = ((long long)a) * ((__int128_t)b);
//   ^ 3                ^ 4              ^ Wide        =>   4 = Wide, 3 = 4
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_WIDTHS_WIDTHEQUATIONS_H
#define PTXFOLD_NVCC_WIDTHS_WIDTHEQUATIONS_H

#include "Source/DeviceC.h"
#include "llvm/ADT/DenseMap.h"

namespace ptxfold::nvcc {

/// A set of the widths 64 and 128.
enum Widths : unsigned { NoWidth = 0, Narrow = 1, Wide = 2, EitherWidth = 3 };

inline Widths operator|(Widths A, Widths B) { return Widths(A | unsigned(B)); }
inline Widths &operator|=(Widths &A, Widths B) { return A = A | B; }

/// One `long long` of the C, or a width that is known from the start.
struct Term {
  const Item *In = nullptr;
  const Token *First = nullptr;
  /// What the C itself says.
  Widths Known = NoWidth;
  /// Whether WidthOrigins has all the places that it can come from.
  bool HasKnownOrigins = false;
  /// Whether it is the element of a pointer or an array.
  bool IsElement = false;
  /// Whether it is in a cast of `(char *)Object + Offset`, as `.*` becomes.
  bool IsAtOffset = false;
  /// In a cast from one pointer to another, the term of the operand.
  unsigned Operand = 0;
};

/// The terms are numbered. 0 stands for any other type, and the numbers Narrow
/// and Wide for those widths.
struct WidthEquations {
  struct Pair {
    unsigned Left, Right;
    const Item *In;
  };

  explicit WidthEquations(const DeviceC &C);

  std::vector<Term> Terms;
  std::vector<Pair> Equal;
  /// From `Left += Right`, where Right is wide if Left is.
  std::vector<Pair> NoWider;
  /// Each function's result and parameters.
  llvm::DenseMap<const Item *, llvm::SmallVector<unsigned>> Signatures;
  /// The enumerations whose constants are a `long long` of either width.
  llvm::DenseMap<const Item *, unsigned> Enumerations;
};

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_WIDTHS_WIDTHEQUATIONS_H
