//===- RangeFacts.h - What values an index can take -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Ranges from special registers and launch bounds (as range attributes), trip
// counts, dominating branches and assumptions. A range holds at the current
// point of a walk of the dominator tree, provided that the value is not poison.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ANALYSIS_RANGEFACTS_H
#define PTXFOLD_ANALYSIS_RANGEFACTS_H

#include "Analysis/DominatingMap.h"
#include "llvm/IR/ConstantRange.h"

namespace llvm {
class LoopInfo;
class ScalarEvolution;

namespace ptxfold {

/// Scalar evolution reads the tests of all earlier loops to count the trips of
/// one, so it is not asked in a function that has very many.
bool mayCountTrips(const LoopInfo &LI);

class RangeFacts {
public:
  RangeFacts(const LoopInfo &LI, ScalarEvolution &SE)
      : SE(mayCountTrips(LI) ? &SE : nullptr) {}

  /// Moves to the top of \p Block, the next in preorder.
  void enter(const DomTreeNode &Block);
  /// Moves past \p I.
  void pass(Instruction &I);

  ConstantRange rangeOf(Value *V, unsigned Depth = 0);

private:
  ConstantRange derive(Value *V, unsigned Depth);
  void learn(Value *Condition, bool Holds, unsigned Depth = 0);
  void restrict(Value *V, CmpInst::Predicate Predicate, Value *Bound);

  ScalarEvolution *SE;
  DominatingMap<Value *, ConstantRange> Guarded;
  DenseMap<Value *, ConstantRange> Cache;
};

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ANALYSIS_RANGEFACTS_H
