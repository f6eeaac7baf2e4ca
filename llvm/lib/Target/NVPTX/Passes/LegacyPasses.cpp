//===- LegacyPasses.cpp - The passes, for code generation -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Passes/LegacyPasses.h"
#include "Lowering/Selector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/IR/Dominators.h"
#include "llvm/InitializePasses.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// The legacy pass manager knows a pass by an address.
static char &idOf(PTXPass Kind) {
  static std::vector<char> IDs(allPasses().size());
  return IDs[static_cast<size_t>(Kind)];
}

namespace {
template <typename Base> class Adaptor : public Base {
public:
  Adaptor(PTXPass Kind, std::shared_ptr<PassContext> Context)
      : Base(idOf(Kind)), Row(rowOf(Kind)), Context(std::move(Context)) {}

  StringRef getPassName() const override { return Row.Title; }

protected:
  const PassRow &Row;
  std::shared_ptr<PassContext> Context;
};

struct ModuleAdaptor final : Adaptor<ModulePass> {
  using Adaptor::Adaptor;

  bool runOnModule(Module &M) override {
    return !(Row.IsOptional && skipModule(M)) &&
           std::get<PassRow::OnModule>(Row.Run)(Context.get(), M);
  }
};

struct FunctionAdaptor final : Adaptor<FunctionPass> {
  using Adaptor::Adaptor;

  void getAnalysisUsage(AnalysisUsage &Usage) const override;
  bool runOnFunction(Function &F) override;
};

struct MachineAdaptor final : Adaptor<MachineFunctionPass> {
  using Adaptor::Adaptor;

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    return !(Row.IsOptional && skipFunction(MF.getFunction())) &&
           std::get<PassRow::OnMachine>(Row.Run)(MF);
  }
};
} // namespace

void FunctionAdaptor::getAnalysisUsage(AnalysisUsage &Usage) const {
  if (Row.runs<PassRow::OnFunction>())
    return;
  Usage.addRequired<LoopInfoWrapperPass>();
  Usage.addPreserved<DominatorTreeWrapperPass>();
  Usage.addPreserved<LoopInfoWrapperPass>();
  if (Row.runs<PassRow::OnLoops>())
    return;
  Usage.addRequired<AssumptionCacheTracker>();
  Usage.addRequired<DominatorTreeWrapperPass>();
  Usage.addRequired<ScalarEvolutionWrapperPass>();
  Usage.addRequired<TargetTransformInfoWrapperPass>();
}

bool FunctionAdaptor::runOnFunction(Function &F) {
  if (F.isDeclarationForLinker() || (Row.IsOptional && skipFunction(F)))
    return false;
  if (const auto *Run = std::get_if<PassRow::OnFunction>(&Row.Run))
    return (*Run)(Context.get(), F);
  LoopInfo &LI = getAnalysis<LoopInfoWrapperPass>().getLoopInfo();
  if (const auto *Run = std::get_if<PassRow::OnLoops>(&Row.Run))
    return (*Run)(Context.get(), F, LI);
  return std::get<PassRow::OnEvolution>(Row.Run)(
      Context.get(), F,
      {getAnalysis<DominatorTreeWrapperPass>().getDomTree(), LI,
       getAnalysis<ScalarEvolutionWrapperPass>().getSE(),
       getAnalysis<AssumptionCacheTracker>().getAssumptionCache(F),
       getAnalysis<TargetTransformInfoWrapperPass>().getTTI(F)});
}

Pass *ptxfold::createLegacyPass(PTXPass Kind,
                                std::shared_ptr<PassContext> Context) {
  if (rowOf(Kind).runs<PassRow::OnModule>())
    return new ModuleAdaptor(Kind, std::move(Context));
  if (rowOf(Kind).runs<PassRow::OnMachine>())
    return new MachineAdaptor(Kind, std::move(Context));
  return new FunctionAdaptor(Kind, std::move(Context));
}

static void registerPass(StringRef Title, StringRef Name, const char &ID,
                         PassInfo::NormalCtor_t Create) {
  PassRegistry::getPassRegistry()->registerPass(
      *new PassInfo(Title, Name, &ID, Create, /*isCFGOnly=*/false,
                    /*is_analysis=*/false),
      /*ShouldFree=*/true);
}

/// Machine passes need no context, so llc -run-pass can create them.
template <PTXPass Kind> static void registerPass() {
  const PassRow &Row = rowOf(Kind);
  PassInfo::NormalCtor_t Create = [] {
    return createLegacyPass(Kind, nullptr);
  };
  registerPass(Row.Title, Row.Name, idOf(Kind),
               Row.runs<PassRow::OnMachine>() ? Create : nullptr);
}

void ptxfold::registerLegacyPasses() {
  initializeScalarEvolutionWrapperPassPass(*PassRegistry::getPassRegistry());
  registerPass("PTXFold: Select instructions", "ptxfold-isel", SelectorPassID,
               nullptr);
#define PTXFOLD_PASS(Enumerator, ...) registerPass<PTXPass::Enumerator>();
#include "Passes/Passes.def"
}
