//===- Interleave.h - Copies of a body that run in step ---------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each instruction that depends on the block's index is repeated for every
// copy, before the next one is. A branch on such a value is repeated as a
// whole, with its arms. The bounds tests that come before the first store are
// made for all copies at once, and if one fails nothing has happened yet:
//
//   if (i < n)                   if (i0 >= n || i1 >= n) return false;
//     b[i] = a[i] * 2;    =>     x0 = a[i0];      x1 = a[i1];
//                                b[i0] = x0 * 2;  b[i1] = x1 * 2;  return true;
//
// That a grid-stride loop ends after its first trip is one more such test.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TWINS_INTERLEAVE_H
#define PTXFOLD_TWINS_INTERLEAVE_H

#include "Twins/Body.h"

namespace llvm {
class AssumeInst;
class LoadInst;

namespace ptxfold {

class Interleaver {
public:
  /// Prepares a copy of \p Body, whose threads do not cooperate. Gives nothing
  /// if a loop or a trap is in the way.
  static std::optional<Interleaver> prepare(const Function &Body,
                                            const Function &Kernel);

  /// The loads that differ between copies. Those under a branch that differs
  /// too are left out, since they will not be in flight together.
  ArrayRef<LoadInst *> loads() const { return Loads; }

  /// Makes a function with the body's parameters, which takes the first of
  /// \p Copies blocks. It returns whether it has done their work. Call this
  /// once.
  ScratchFunction emit(unsigned Copies);

private:
  Interleaver(const Function &Body, const Function &Kernel);

  bool leaveLoopAtOnce();
  bool findTests();
  bool outlineBranches();
  Dependents findVarying() const;

  const Function *Kernel;
  /// Each holds a branch and its arms. A later one may call an earlier one.
  SmallVector<ScratchFunction, 2> Outlined;
  ScratchFunction F;
  /// These stand for the bounds tests until the copies are made.
  SmallVector<AssumeInst *> Tests;
  SmallVector<LoadInst *> Loads;
};

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_TWINS_INTERLEAVE_H
