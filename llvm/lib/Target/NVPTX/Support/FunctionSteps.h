//===- FunctionSteps.h - Plain functions as passes ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Code generation runs under the legacy pass manager, where each pass is a
// class. Ours are plain functions, which return whether they changed anything.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_FUNCTIONSTEPS_H
#define PTXFOLD_SUPPORT_FUNCTIONSTEPS_H

#include "llvm/ADT/StringRef.h"
#include <functional>

namespace llvm {
class AssumptionCache;
class DominatorTree;
class Function;
class FunctionPass;
class LoopInfo;
class MachineFunction;
class ScalarEvolution;
class TargetTransformInfo;

namespace ptxfold {

struct LoopAnalyses {
  DominatorTree &DT;
  LoopInfo &LI;
  ScalarEvolution &SE;
  AssumptionCache &Assumptions;
  const TargetTransformInfo &TTI;
};

/// Every step keeps the dominator tree and the loops up to date.
enum class Keeps : uint8_t { Loops, Everything };

/// A step that every function needs. It keeps the control flow.
FunctionPass *createStepPass(StringRef Name, bool (*Step)(Function &));
FunctionPass *createStepPass(StringRef Name, bool (*Step)(MachineFunction &));

/// A step that an `optnone` function does without.
FunctionPass *
createStepPass(StringRef Name,
               std::function<bool(Function &, const LoopAnalyses &)> Step,
               Keeps Kept);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_SUPPORT_FUNCTIONSTEPS_H
