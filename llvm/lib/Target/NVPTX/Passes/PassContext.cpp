//===- PassContext.cpp - What passes know of the target -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Passes/PassContext.h"
#include "Support/MachineModel.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// Code generation runs under the legacy pass manager. These passes exist only
/// for the new one, or cast the machine to the stock class under the old.
struct PassContext::Library {
  Library(TargetMachine &Stock, const TargetIRAnalysis &TransformInfo)
      : Builder(&Stock) {
    Functions.registerPass([&] { return TransformInfo; });
    Builder.registerModuleAnalyses(Modules);
    Builder.registerCGSCCAnalyses(CallGraph);
    Builder.registerFunctionAnalyses(Functions);
    Builder.registerLoopAnalyses(Loops);
    Builder.crossRegisterProxies(Loops, Functions, CallGraph, Modules);
  }

  void run(ModulePassManager &Passes, Module &M) {
    Passes.run(M, Modules);
    Modules.clear();
  }

  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager CallGraph;
  ModuleAnalysisManager Modules;
  PassBuilder Builder;
  StringMap<FunctionPassManager> Parsed;
};

PassContext::PassContext(TargetMachine &TM, TargetMachine &Stock,
                         const SubtargetDesc &Target,
                         TargetIRAnalysis TransformInfo)
    : Target(Target), Model{GPULimits::of(Target.SM)},
      TransformInfo(std::move(TransformInfo)), TM(TM), Stock(Stock) {
  Model.printIfRequested();
}

PassContext::~PassContext() = default;

PassContext::Library &PassContext::library() {
  if (!LazyLibrary)
    LazyLibrary = std::make_unique<Library>(Stock, TransformInfo);
  return *LazyLibrary;
}

TargetTransformInfo PassContext::transformInfoFor(const Function &F) {
  return TargetIRAnalysis(TransformInfo).run(F, library().Functions);
}

const TargetLowering &PassContext::loweringFor(const Function &F) const {
  return *TM.getSubtargetImpl(F)->getTargetLowering();
}

void PassContext::beginLowering(Module &M) const {
  M.setTargetTriple(TM.getTargetTriple());
}

void PassContext::runPipelineStart(Module &M) {
  ModulePassManager Passes;
  library().Builder.invokePipelineStartEPCallbacks(Passes,
                                                   OptimizationLevel::O0);
  library().run(Passes, M);
}

void PassContext::run(StringRef Pipeline, Module &M) {
  ModulePassManager Passes;
  cantFail(library().Builder.parsePassPipeline(Passes, Pipeline));
  library().run(Passes, M);
}

void PassContext::run(StringRef Pipeline, Function &F) {
  Library &Passes = library();
  auto [Entry, IsNew] = Passes.Parsed.try_emplace(Pipeline);
  if (IsNew)
    cantFail(Passes.Builder.parsePassPipeline(Entry->second, Pipeline));
  Entry->second.run(F, Passes.Functions);
  Passes.Functions.clear();
}
