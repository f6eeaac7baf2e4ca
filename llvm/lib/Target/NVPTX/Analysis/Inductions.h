//===- Inductions.h - Induction variables with a constant step ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An induction variable is recognized by its form alone:
//
//   %i = phi [%start, %predecessor], [%next, %latch]
//   %next = add %i, 4
//
// Nothing is assumed about wrapping. Unlike LLVM's InductionDescriptor, this
// needs neither ScalarEvolution nor a preheader.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ANALYSIS_INDUCTIONS_H
#define PTXFOLD_ANALYSIS_INDUCTIONS_H

#include "llvm/ADT/APInt.h"
#include <optional>

namespace llvm {
class BinaryOperator;
class Loop;
class PHINode;
class Use;

namespace ptxfold {

struct InductionVariable {
  PHINode *Phi;
  BinaryOperator *Next;
  /// The operand of Phi on entry to the loop.
  Use *Start;
  APInt Step;
};

/// \p Phi is in the header of \p L, which has one latch and one predecessor.
std::optional<InductionVariable> matchInduction(PHINode &Phi, const Loop &L);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ANALYSIS_INDUCTIONS_H
