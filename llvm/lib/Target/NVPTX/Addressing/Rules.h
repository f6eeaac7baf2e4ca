//===- Rules.h - The name of every fold and missed fold -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Remarks, tests and docs/internals/addressing.md use these names.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ADDRESSING_RULES_H
#define PTXFOLD_ADDRESSING_RULES_H

#include <cstdint>

namespace llvm::ptxfold {

/// Why one step of a decomposition is right, or why it was not taken.
enum class Rule : uint8_t {
  /// Arithmetic at the address's own width needs no proof.
  None,

  NoSignedWrap,
  NoUnsignedWrap,
  DisjointBits,
  Range,
  BoundedDifference,
  LowBits,
  AlignedWindow,
  NarrowSpace,
  XorBits,
  Quotient,

  FirstMissed,
  SignedMayWrap = FirstMissed,
  UnsignedMayWrap,
  ShortMayWrap,
};

/// How the base of an access is computed.
enum class Strategy : uint8_t {
  /// It is the base of a dominating access.
  SharedBase,
  /// It is one stride away from the base of a dominating access.
  StrideChain,
  /// It is a pointer induction variable.
  PointerInduction,
  /// It is invariant, plus an induction variable that several accesses share.
  SharedIndex,
  /// It is summed from its terms, those invariant in a loop first.
  Recomputed,
};

} // namespace llvm::ptxfold

#endif // PTXFOLD_ADDRESSING_RULES_H
