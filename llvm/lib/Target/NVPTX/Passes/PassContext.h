//===- PassContext.h - What passes know of the target ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_PASSES_PASSCONTEXT_H
#define PTXFOLD_PASSES_PASSCONTEXT_H

#include "Support/MachineModel.h"
#include "Support/SubtargetDesc.h"
#include "llvm/Analysis/TargetTransformInfo.h"

namespace llvm {
class TargetLowering;
class TargetMachine;

namespace ptxfold {

/// One is shared by all the passes of a pipeline.
class PassContext {
public:
  PassContext(TargetMachine &TM, TargetMachine &Stock,
              const SubtargetDesc &Target, TargetIRAnalysis TransformInfo);
  ~PassContext();

  const SubtargetDesc Target;
  const MachineModel Model;
  /// The machine's, but it lets LLVM's vectorizer touch only marked accesses.
  const TargetIRAnalysis TransformInfo;

  const TargetMachine &machine() const { return TM; }
  TargetTransformInfo transformInfoFor(const Function &F);
  const TargetLowering &loweringFor(const Function &F) const;

  /// Gives \p M the machine's triple, which -march alone leaves as it was.
  void beginLowering(Module &M) const;

  /// Runs what the stock machine adds to the start of the middle end. Only
  /// there does nvvm-reflect know the subtarget.
  void runPipelineStart(Module &M);

  /// Runs passes of LLVM's, and of the stock target's, by name.
  void run(StringRef Pipeline, Module &M);
  void run(StringRef Pipeline, Function &F);

private:
  struct Library;
  Library &library();

  TargetMachine &TM;
  TargetMachine &Stock;
  std::unique_ptr<Library> LazyLibrary;
};

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_PASSES_PASSCONTEXT_H
