//===- LoopAnalyses.h - The analyses that loop passes share ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_LOOPANALYSES_H
#define PTXFOLD_SUPPORT_LOOPANALYSES_H

namespace llvm {
class AssumptionCache;
class DominatorTree;
class Function;
class LoopInfo;
class ScalarEvolution;
class TargetTransformInfo;

namespace ptxfold {

/// A pass that is given these keeps DT and LI up to date.
struct LoopAnalyses {
  DominatorTree &DT;
  LoopInfo &LI;
  ScalarEvolution &SE;
  AssumptionCache &Assumptions;
  const TargetTransformInfo &TTI;
};

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_SUPPORT_LOOPANALYSES_H
