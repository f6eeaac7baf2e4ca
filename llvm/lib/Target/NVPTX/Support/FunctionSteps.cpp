//===- FunctionSteps.cpp - Plain functions as passes ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/FunctionSteps.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/IR/Dominators.h"
#include "llvm/InitializePasses.h"
#include "llvm/Pass.h"

using namespace llvm;
using namespace llvm::ptxfold;

namespace {

class PlainStep final : public FunctionPass {
public:
  static inline char ID;
  using Action = bool (*)(Function &);

  PlainStep(StringRef Name, Action Step)
      : FunctionPass(ID), Name(Name), Step(Step) {}

  StringRef getPassName() const override { return Name; }
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesCFG();
  }
  bool runOnFunction(Function &F) override { return Step(F); }

private:
  StringRef Name;
  Action Step;
};

class MachineStep final : public MachineFunctionPass {
public:
  static inline char ID;
  using Action = bool (*)(MachineFunction &);

  MachineStep(StringRef Name, Action Step)
      : MachineFunctionPass(ID), Name(Name), Step(Step) {}

  StringRef getPassName() const override { return Name; }
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }
  bool runOnMachineFunction(MachineFunction &MF) override { return Step(MF); }

private:
  StringRef Name;
  Action Step;
};

class AnalysedStep final : public FunctionPass {
public:
  static inline char ID;
  using Action = std::function<bool(Function &, const LoopAnalyses &)>;

  AnalysedStep(StringRef Name, Action Step, Keeps Kept)
      : FunctionPass(ID), Name(Name), Step(std::move(Step)), Kept(Kept) {
    initializeScalarEvolutionWrapperPassPass(*PassRegistry::getPassRegistry());
  }

  StringRef getPassName() const override { return Name; }

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.addRequired<AssumptionCacheTracker>();
    Usage.addRequired<DominatorTreeWrapperPass>();
    Usage.addRequired<LoopInfoWrapperPass>();
    Usage.addRequired<ScalarEvolutionWrapperPass>();
    Usage.addRequired<TargetTransformInfoWrapperPass>();
    Usage.addPreserved<DominatorTreeWrapperPass>();
    Usage.addPreserved<LoopInfoWrapperPass>();
    if (Kept == Keeps::Everything)
      Usage.setPreservesAll();
  }

  bool runOnFunction(Function &F) override {
    return !skipFunction(F) &&
           Step(F, {getAnalysis<DominatorTreeWrapperPass>().getDomTree(),
                    getAnalysis<LoopInfoWrapperPass>().getLoopInfo(),
                    getAnalysis<ScalarEvolutionWrapperPass>().getSE(),
                    getAnalysis<AssumptionCacheTracker>().getAssumptionCache(F),
                    getAnalysis<TargetTransformInfoWrapperPass>().getTTI(F)});
  }

private:
  StringRef Name;
  Action Step;
  Keeps Kept;
};

} // namespace

FunctionPass *ptxfold::createStepPass(StringRef Name, PlainStep::Action Step) {
  return new PlainStep(Name, Step);
}

FunctionPass *ptxfold::createStepPass(StringRef Name,
                                      MachineStep::Action Step) {
  return new MachineStep(Name, Step);
}

FunctionPass *ptxfold::createStepPass(StringRef Name, AnalysedStep::Action Step,
                                      Keeps Kept) {
  return new AnalysedStep(Name, std::move(Step), Kept);
}
