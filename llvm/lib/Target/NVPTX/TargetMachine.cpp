//===- TargetMachine.cpp - PTXFold's target machine -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TargetMachine.h"
#include "Machine/FunctionInfo.h"
#include "Machine/FunctionInfoYAML.h"
#include "Passes/NewPasses.h"
#include "Passes/Pipeline.h"
#include "Support/StockOptions.h"
#include "TransformInfo.h"
#include "llvm/CodeGen/MIRParser/MIParser.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Target/TargetLoweringObjectFile.h"

using namespace llvm;
using namespace llvm::ptxfold;

namespace {
/// Outside DWARF, PTX has no sections.
struct SingleSection final : TargetLoweringObjectFile {
  MCSection *getExplicitSectionGlobal(const GlobalObject *, SectionKind,
                                      const TargetMachine &) const override {
    return getTextSection();
  }
  MCSection *SelectSectionForGlobal(const GlobalObject *, SectionKind,
                                    const TargetMachine &) const override {
    return getTextSection();
  }
};
} // namespace

PTXTargetMachine::PTXTargetMachine(const Target &T,
                                   std::unique_ptr<TargetMachine> Original,
                                   const SubtargetDesc &GPU)
    : CodeGenTargetMachineImpl(
          T, Original->createDataLayout().getStringRepresentation(),
          Original->getTargetTriple(), Original->getTargetCPU(),
          Original->getTargetFeatureString(), Original->Options,
          Original->getRelocationModel(), Original->getCodeModel(),
          Original->getOptLevel()),
      Stock(std::move(Original)), GPU(GPU), Parts(*this, GPU),
      ObjectFile(std::make_unique<SingleSection>()) {
  setRequiresStructuredCFG(Stock->requiresStructuredCFG());
  if (stockOption<unsigned>("nvptx-fma-level").value_or(0) > 0)
    Options.AllowFPOpFusion = FPOpFusion::Fast;
  initAsmInfo();
}

PTXTargetMachine::~PTXTargetMachine() = default;

MachineFunctionInfo *
PTXTargetMachine::createMachineFunctionInfo(BumpPtrAllocator &Allocator,
                                            const Function &F,
                                            const TargetSubtargetInfo *) const {
  return new (Allocator) FunctionInfo(*F.getParent());
}

bool PTXTargetMachine::addPassesToEmitFile(PassManagerBase &PM,
                                           raw_pwrite_stream &Out,
                                           raw_pwrite_stream *DwoOut,
                                           CodeGenFileType FileType,
                                           bool DisableVerify,
                                           MachineModuleInfoWrapperPass *MMI) {
  SaveAndRestore Emitting(IsEmittingFile, true);
  return CodeGenTargetMachineImpl::addPassesToEmitFile(
      PM, Out, DwoOut, FileType, DisableVerify, MMI);
}

TargetTransformInfo
PTXTargetMachine::getTargetTransformInfo(const Function &F) const {
  return createTransformInfo(*this, *Stock, F, MayVectorize::Any);
}

std::shared_ptr<PassContext> PTXTargetMachine::createPassContext() {
  return std::make_shared<PassContext>(
      *this, *Stock, GPU, TargetIRAnalysis([this](const Function &F) {
        return createTransformInfo(*this, *Stock, F, MayVectorize::Marked);
      }));
}

TargetPassConfig *PTXTargetMachine::createPassConfig(PassManagerBase &PM) {
  return createPipeline(*this, PM, createPassContext(), IsEmittingFile);
}

void PTXTargetMachine::registerPassBuilderCallbacks(PassBuilder &Builder) {
  Stock->registerPassBuilderCallbacks(Builder);
  std::shared_ptr<PassContext> Context = createPassContext();
  registerPassNames(Builder, Context);
  addToMiddleEnd(Builder, Context);
}

yaml::MachineFunctionInfo *PTXTargetMachine::createDefaultFuncInfoYAML() const {
  return new FunctionInfoYAML;
}

yaml::MachineFunctionInfo *
PTXTargetMachine::convertFuncInfoToYAML(const MachineFunction &MF) const {
  auto *Written = new FunctionInfoYAML;
  Written->Calls = MF.getInfo<FunctionInfo>()->Calls;
  return Written;
}

bool PTXTargetMachine::parseMachineFunctionInfo(
    const yaml::MachineFunctionInfo &Read, PerFunctionMIParsingState &State,
    SMDiagnostic &, SMRange &) const {
  State.MF.getInfo<FunctionInfo>()->Calls =
      static_cast<const FunctionInfoYAML &>(Read).Calls;
  return false;
}
