//===- Inductions.h - A loop's counters and its exit test -------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An induction variable is recognized by its form alone:
//
//   %i = phi [%start, %predecessor], [%next, %latch]
//   %next = add %i, %step
//
// Nothing is assumed about wrapping. Unlike LLVM's InductionDescriptor, this
// needs neither ScalarEvolution nor a preheader.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ANALYSIS_INDUCTIONS_H
#define PTXFOLD_ANALYSIS_INDUCTIONS_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

namespace llvm::ptxfold {

struct InductionVariable {
  PHINode *Phi;
  BinaryOperator *Next;
  /// The operand of Phi on entry to the loop.
  Use *Start;
  /// This is invariant in the loop.
  Value *Step;

  bool hasConstantStep() const { return isa<ConstantInt>(Step); }
  const APInt &constantStep() const {
    return cast<ConstantInt>(Step)->getValue();
  }
};

/// Fails unless \p L has one latch and one predecessor.
std::optional<InductionVariable> matchInduction(Value &V, const Loop &L);

/// The latch repeats the loop while `Tested Repeats Bound` holds.
struct ExitTest {
  InductionVariable Counter;
  ICmpInst *Compare;
  /// The counter, its next value, or the counter plus another constant.
  Value *Tested;
  CmpInst::Predicate Repeats;
  /// This is invariant. It is wider than Tested if that is extended first.
  Value *Bound;

  bool isExtended() const { return Bound->getType() != Tested->getType(); }
  bool hasOffset() const {
    return Tested != Counter.Phi && Tested != Counter.Next;
  }
  /// Whether it has the form from which ptxas counts trips.
  bool isPlain() const {
    return Counter.hasConstantStep() && !isExtended() && !hasOffset();
  }
  bool hasConstantEnds() const {
    return isa<Constant>(Counter.Start->get()) && isa<Constant>(Bound);
  }
};

std::optional<ExitTest> matchExitTest(const Loop &L);

} // namespace llvm::ptxfold

#endif // PTXFOLD_ANALYSIS_INDUCTIONS_H
