//===- TargetMachine.cpp - PTXFold's machine ------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TargetMachine.h"
#include "Machine/FunctionInfo.h"
#include "Support/StockOptions.h"
#include "TransformInfo.h"
#include "Transforms/Transforms.h"
#include "llvm/IR/LegacyPassManager.h"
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
                                   const Chip &GPU)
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
  // TargetPassConfig has no hook before its own expansion of memcpy.
  PM.add(createPreparePass(*this, *Stock, GPU));
  return CodeGenTargetMachineImpl::addPassesToEmitFile(
      PM, Out, DwoOut, FileType, DisableVerify, MMI);
}

TargetTransformInfo
PTXTargetMachine::getTargetTransformInfo(const Function &F) const {
  TargetTransformInfo OfStock = Stock->getTargetTransformInfo(F);
  if (!isBeingLowered(*F.getParent()))
    return OfStock;
  return createCodeGenTransformInfo(*this, F, std::move(OfStock));
}

void PTXTargetMachine::registerPassBuilderCallbacks(PassBuilder &Builder) {
  Stock->registerPassBuilderCallbacks(Builder);
  addToMiddleEnd(Builder);
}
