//===- Products.h - The same rounding in a twin and its kernel --*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Selection fuses a product into a sum of the same block if that is its only
// use. Copies in a twin can share a product, and a loop over them can lose one
// to its preheader, so the twin states each such fusion outright:
//
//   %p = fmul contract %a, %b
//   %s = fadd contract %p, %c      =>      %s = fma(%a, %b, %c)
//
// Whether any other product is fused is up to ptxas, which may choose
// differently in a twin. A kernel with such a product gets none.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TWINS_PRODUCTS_H
#define PTXFOLD_TWINS_PRODUCTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Function;
class TargetMachine;
class Value;

namespace ptxfold {

/// Fuses what selection would, and fails if anything else might be fused.
Error fuseProducts(Function &F, const TargetMachine &TM);
Error checkNothingFuses(const Function &F, const TargetMachine &TM);

/// Whether knowing more of \p Integers could make a float a constant. That
/// changes what is fused, and gives an approximate function its exact value.
bool mayDecideFloats(ArrayRef<const Value *> Integers);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_TWINS_PRODUCTS_H
