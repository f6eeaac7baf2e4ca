//===- NewPasses.cpp - The IR passes, for opt and clang -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Passes/NewPasses.h"
#include "Passes/PassContext.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace llvm::ptxfold;

static PreservedAnalyses runRow(const PassRow &Row, PassContext *Context,
                                Module &M, ModuleAnalysisManager &) {
  return std::get<PassRow::OnModule>(Row.Run)(Context, M)
             ? PreservedAnalyses::none()
             : PreservedAnalyses::all();
}

static PreservedAnalyses runRow(const PassRow &Row, PassContext *Context,
                                Function &F,
                                FunctionAnalysisManager &Analyses) {
  bool Changed;
  if (const auto *Run = std::get_if<PassRow::OnFunction>(&Row.Run))
    Changed = (*Run)(Context, F);
  else if (const auto *Run = std::get_if<PassRow::OnLoops>(&Row.Run))
    Changed = (*Run)(Context, F, Analyses.getResult<LoopAnalysis>(F));
  else
    Changed = std::get<PassRow::OnEvolution>(Row.Run)(
        Context, F,
        {Analyses.getResult<DominatorTreeAnalysis>(F),
         Analyses.getResult<LoopAnalysis>(F),
         Analyses.getResult<ScalarEvolutionAnalysis>(F),
         Analyses.getResult<AssumptionAnalysis>(F),
         Analyses.getResult<TargetIRAnalysis>(F)});
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

namespace {
/// The new pass manager takes a pass's name from its type.
template <PTXPass Kind> struct Adaptor {
  static StringRef name() { return rowOf(Kind).Name; }
  static bool isRequired() { return !rowOf(Kind).IsOptional; }
  void printPipeline(raw_ostream &OS, function_ref<StringRef(StringRef)>) {
    OS << name();
  }

  template <typename UnitT>
  PreservedAnalyses run(UnitT &Unit, AnalysisManager<UnitT> &Analyses) {
    return runRow(rowOf(Kind), Context.get(), Unit, Analyses);
  }

  std::shared_ptr<PassContext> Context;
};
} // namespace

template <PTXPass Kind, typename RunT, typename ManagerT>
static bool addIfOfUnit(ManagerT &Passes,
                        const std::shared_ptr<PassContext> &Context) {
  constexpr bool Fits = !std::is_same_v<RunT, PassRow::OnMachine> &&
                        std::is_same_v<RunT, PassRow::OnModule> ==
                            std::is_same_v<ManagerT, ModulePassManager>;
  if constexpr (Fits)
    if (isOn(Kind))
      Passes.addPass(Adaptor<Kind>{Context});
  return Fits;
}

template <typename ManagerT>
static bool addTo(ManagerT &Passes, PTXPass Kind,
                  const std::shared_ptr<PassContext> &Context) {
  switch (Kind) {
#define PTXFOLD_PASS(Enumerator, Name, Title, Need, Unit, Call)                \
  case PTXPass::Enumerator:                                                    \
    return addIfOfUnit<PTXPass::Enumerator, PassRow::Unit>(Passes, Context);
#include "Passes/Passes.def"
  }
  llvm_unreachable("unknown pass");
}

bool ptxfold::addNewPass(ModulePassManager &Passes, PTXPass Kind,
                         const std::shared_ptr<PassContext> &Context) {
  return addTo(Passes, Kind, Context);
}

bool ptxfold::addNewPass(FunctionPassManager &Passes, PTXPass Kind,
                         const std::shared_ptr<PassContext> &Context) {
  return addTo(Passes, Kind, Context);
}

template <typename ManagerT>
static void registerParser(PassBuilder &Builder,
                           const std::shared_ptr<PassContext> &Context) {
  Builder.registerPipelineParsingCallback(
      [Context](StringRef Name, ManagerT &Passes,
                ArrayRef<PassBuilder::PipelineElement>) {
        for (auto [Index, Row] : enumerate(allPasses()))
          if (Row.Name == Name)
            return addNewPass(Passes, static_cast<PTXPass>(Index), Context);
        return false;
      });
}

void ptxfold::registerPassNames(PassBuilder &Builder,
                                const std::shared_ptr<PassContext> &Context) {
  registerParser<ModulePassManager>(Builder, Context);
  registerParser<FunctionPassManager>(Builder, Context);

  if (PassInstrumentationCallbacks *Callbacks =
          Builder.getPassInstrumentationCallbacks())
    for (const PassRow &Row : allPasses())
      Callbacks->addClassToPassName(Row.Name, Row.Name);
}
