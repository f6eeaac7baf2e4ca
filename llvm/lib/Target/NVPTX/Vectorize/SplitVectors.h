//===- SplitVectors.h - Split vectors of integers -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Triton runs LLVM's SLP vectorizer, which puts indices and masks into vectors.
// The machine has no vectors of words or predicates, so selection would split
// them, but until then they would hide the indices from every analysis.
//
//   v = or <2 x i32> <x, x>, <4, 5>;            v0 = or x, 4;  v1 = or x, 5;
//   load p[v[0]];  load p[v[1]];          =>    load p[v0];    load p[v1];
//
// Vectors of smaller integers, and of floating-point numbers, are left alone.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_VECTORIZE_SPLITVECTORS_H
#define PTXFOLD_VECTORIZE_SPLITVECTORS_H

namespace llvm {
class Function;

namespace ptxfold {

/// Computes arithmetic on vectors of i1, i32 and i64 one lane at a time.
bool splitIntegerVectors(Function &F);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_VECTORIZE_SPLITVECTORS_H
