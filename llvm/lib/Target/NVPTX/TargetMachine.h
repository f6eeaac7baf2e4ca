//===- TargetMachine.h - PTXFold's target machine -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// It wraps a stock target machine, which provides the data layout, alias
// analysis and the passes that NVPTX adds to the middle end. The costs are
// PTXFold's own, in TransformInfo.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TARGETMACHINE_H
#define PTXFOLD_TARGETMACHINE_H

#include "Subtarget.h"
#include "llvm/CodeGen/CodeGenTargetMachineImpl.h"

namespace llvm::ptxfold {

class PassContext;

class PTXTargetMachine final : public CodeGenTargetMachineImpl {
public:
  PTXTargetMachine(const Target &T, std::unique_ptr<TargetMachine> Stock,
                   const SubtargetDesc &GPU);
  ~PTXTargetMachine() override;

  const SubtargetDesc &description() const { return GPU; }
  const Subtarget &subtarget() const { return Parts; }

  const Subtarget *getSubtargetImpl(const Function &) const override {
    return &Parts;
  }
  TargetLoweringObjectFile *getObjFileLowering() const override {
    return ObjectFile.get();
  }
  MachineFunctionInfo *
  createMachineFunctionInfo(BumpPtrAllocator &Allocator, const Function &,
                            const TargetSubtargetInfo *) const override;
  bool usesPhysRegsForValues() const override { return false; }

  bool addPassesToEmitFile(PassManagerBase &PM, raw_pwrite_stream &Out,
                           raw_pwrite_stream *DwoOut, CodeGenFileType FileType,
                           bool DisableVerify,
                           MachineModuleInfoWrapperPass *MMI) override;
  bool addPassesToEmitMC(PassManagerBase &, MCContext *&, raw_pwrite_stream &,
                         bool) override {
    return true;
  }
  TargetPassConfig *createPassConfig(PassManagerBase &PM) override;

  TargetTransformInfo getTargetTransformInfo(const Function &F) const override;
  void registerPassBuilderCallbacks(PassBuilder &Builder) override;
  void registerEarlyDefaultAliasAnalyses(AAManager &Manager) override {
    Stock->registerEarlyDefaultAliasAnalyses(Manager);
  }
  void registerDefaultAliasAnalyses(AAManager &Manager) override {
    Stock->registerDefaultAliasAnalyses(Manager);
  }
  std::pair<const Value *, unsigned>
  getPredicatedAddrSpace(const Value *V) const override {
    return Stock->getPredicatedAddrSpace(V);
  }

  // For -stop-after and -start-before.
  yaml::MachineFunctionInfo *createDefaultFuncInfoYAML() const override;
  yaml::MachineFunctionInfo *
  convertFuncInfoToYAML(const MachineFunction &MF) const override;
  bool parseMachineFunctionInfo(const yaml::MachineFunctionInfo &Read,
                                PerFunctionMIParsingState &State,
                                SMDiagnostic &, SMRange &) const override;

private:
  std::shared_ptr<PassContext> createPassContext();

  std::unique_ptr<TargetMachine> Stock;
  SubtargetDesc GPU;
  Subtarget Parts;
  std::unique_ptr<TargetLoweringObjectFile> ObjectFile;
  bool IsEmittingFile = false;
};

} // namespace llvm::ptxfold

#endif // PTXFOLD_TARGETMACHINE_H
