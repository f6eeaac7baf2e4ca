//===- MiddleEnd.cpp - What is added to LLVM's optimiser ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Three passes need what the optimiser would lose before code generation: the
// names of CUDA's atomic functions, an assumption that it drops, and loops that
// it unrolls in part. None changes a function that it has nothing to do in.
//
//===----------------------------------------------------------------------===//

#include "Transforms/LocalArrays.h"
#include "Transforms/Transforms.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace llvm::ptxfold;

namespace {
struct AssumedSpacesPass : PassInfoMixin<AssumedSpacesPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    return markAssumedSpaces(F) ? PreservedAnalyses::allInSet<CFGAnalyses>()
                                : PreservedAnalyses::all();
  }
};

struct CUDAAtomicsPass : PassInfoMixin<CUDAAtomicsPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    return resolveCUDAAtomics(M) ? PreservedAnalyses::none()
                                 : PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};
} // namespace

template <typename PassT, typename ManagerT = FunctionPassManager>
static void registerName(PassBuilder &Builder, StringRef Name) {
  if (PassInstrumentationCallbacks *Callbacks =
          Builder.getPassInstrumentationCallbacks())
    Callbacks->addClassToPassName(PassT::name(), Name);
  Builder.registerPipelineParsingCallback(
      [Name](StringRef Given, ManagerT &Passes,
             ArrayRef<PassBuilder::PipelineElement>) {
        if (Given == Name)
          Passes.addPass(PassT());
        return Given == Name;
      });
}

void ptxfold::addToMiddleEnd(PassBuilder &Builder) {
  registerName<AssumedSpacesPass>(Builder, "ptxfold-assumed-spaces");
  registerName<PromoteArraysPass>(Builder, "ptxfold-promote-arrays");
  registerName<CUDAAtomicsPass, ModulePassManager>(Builder,
                                                   "ptxfold-cuda-atomics");

  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(CUDAAtomicsPass());
      });
  // Inlining is over at both points.
  Builder.registerOptimizerEarlyEPCallback([](ModulePassManager &Passes,
                                              OptimizationLevel Level,
                                              ThinOrFullLTOPhase) {
    if (Level != OptimizationLevel::O0)
      Passes.addPass(createModuleToFunctionPassAdaptor(AssumedSpacesPass()));
  });
  Builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel Level) {
        if (Level.getSpeedupLevel() > 1 && !Level.isOptimizingForSize())
          Passes.addPass(PromoteArraysPass());
      });
}
