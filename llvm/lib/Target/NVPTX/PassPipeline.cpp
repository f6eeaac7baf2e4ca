//===- PassPipeline.cpp - The passes of code generation -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Transforms/Prepare.cpp has run before any of these. Registers stay virtual,
// so the machine passes are listed here in full: most of LLVM's need an
// allocation.
//
//===----------------------------------------------------------------------===//

#include "Addressing/AddressPlanner.h"
#include "Addressing/DivisionChains.h"
#include "Addressing/Reciprocals.h"
#include "Addressing/Unrolling.h"
#include "Addressing/VectorizeAccesses.h"
#include "Lowering/Selector.h"
#include "Machine/ScaledAdds.h"
#include "Machine/SignOperations.h"
#include "Support/SpaceAliasAnalysis.h"
#include "Support/StockOptions.h"
#include "TargetMachine.h"
#include "Transforms/Transforms.h"
#include "Workarounds/Workarounds.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/Transforms/Scalar.h"
#include "llvm/Transforms/Utils.h"

using namespace llvm;
using namespace llvm::ptxfold;

namespace {
class PassPipeline final : public TargetPassConfig {
public:
  PassPipeline(PTXTargetMachine &TM, PassManagerBase &PM)
      : TargetPassConfig(TM, PM) {}

  void addIRPasses() override;
  bool addPreISel() override;
  bool addInstSelector() override;
  void addMachinePasses() override;

private:
  bool optimizes() const { return getOptLevel() != CodeGenOptLevel::None; }
  void addAliasAnalyses();
  void addAddressPasses();
  void addWidenLoads() {
    addPass(createStepPass("PTXFold widened loads", widenLoads));
  }
};
} // namespace

void PassPipeline::addAliasAnalyses() {
  addPass(createExternalAAWrapperPass([](Pass &, Function &, AAResults &All) {
    static SpaceAA::Result Spaces;
    All.addAAResult(Spaces);
  }));
  addPass(createTypeBasedAAWrapperPass());
  addPass(createScopedNoAliasAAWrapperPass());
  addPass(createBasicAAWrapperPass());
}

/// Every access has its state space by now.
void PassPipeline::addAddressPasses() {
  addPass(
      createStepPass("PTXFold pointer differences", hidePointerDifferences));
  addPass(createEarlyCSEPass());
  addPass(createStepPass("PTXFold long chains", cutLongChains));
  if (!stockFlag("disable-nvptx-load-store-vectorizer"))
    addPass(createStepPass(
        "PTXFold vectorizer",
        [TM = TM](Function &F, const LoopAnalyses &Analyses) {
          return vectorizeAccesses(F, Analyses, *TM);
        },
        Keeps::Loops));
  addWidenLoads();
  addPass(createMergeArraysPass());
  addPass(createStepPass("PTXFold division chains", guardWideDivisions,
                         Keeps::Loops));
  addPass(createLoopSimplifyPass());
  addPass(
      createStepPass("PTXFold unrolling", unrollStridedLoops, Keeps::Loops));
  addPass(
      createStepPass("PTXFold address planner", planAddresses, Keeps::Loops));
  addPass(
      createStepPass("PTXFold reciprocals", divideByReciprocals, Keeps::Loops));
}

void PassPipeline::addIRPasses() {
  addPass(createStepPass("PTXFold convergence", markConvergentIntrinsics));
  addPass(createAtomicExpandLegacyPass());
  addPass(createPostInlineEntryExitInstrumenterPass());
  addPass(createScalarizeMaskedMemIntrinLegacyPass());
  addPass(createStepPass("PTXFold read-only spaces",
                         keepWritesOutOfReadOnlySpaces));
  addPass(createExpandReductionsPass());
  addPass(createUnreachableBlockEliminationPass());
  if (optimizes()) {
    addAliasAnalyses();
    addAddressPasses();
  } else {
    addWidenLoads();
  }
}

bool PassPipeline::addPreISel() {
  if (optimizes()) {
    addPass(createStepPass("PTXFold magnitudes", markSafeMagnitudes));
    addPass(createStepPass("PTXFold opaque addresses", hideAddressArithmetic));
  }
  return false;
}

bool PassPipeline::addInstSelector() {
  addPass(createSelectorPass(*TM, getTM<PTXTargetMachine>().chip()));
  return false;
}

void PassPipeline::addMachinePasses() {
  auto Add = [&](std::initializer_list<AnalysisID> Passes) {
    for (AnalysisID ID : Passes)
      addPass(ID);
  };
  // No sinking: it is quadratic in a chain of guards, and ptxas sinks anyway.
  if (optimizes()) {
    Add({&OptimizePHIsLegacyID, &StackColoringLegacyID,
         &DeadMachineInstructionElimID, &EarlyMachineLICMID,
         &MachineCSELegacyID});
    addPass(createStepPass("PTXFold scaled adds", repeatScalings));
  }
  addPass(createStepPass("PTXFold NaN bits", preserveNaNBits));
  addPass(createStepPass("PTXFold negated min and max", guardNegatedMinMax));
  addPass(createStepPass("PTXFold sign of abs", guardSignOfAbs));
  addPass(createStepPass("PTXFold packed adds", guardPackedAddConstants));
  addPass(createStepPass("PTXFold extended halves", guardExtendedHalves));
  addPass(createStepPass("PTXFold cluster offsets", guardClusterOffsets));
  addPass(createStepPass("PTXFold frame layout", layOutFrame));
  printAndVerify("After machine SSA optimisation");

  if (optimizes())
    Add({&ProcessImplicitDefsID, &UnreachableMachineBlockElimID,
         &LiveVariablesID, &MachineLoopInfoID});
  Add({&PHIEliminationID, &TwoAddressInstructionPassID});
  if (optimizes())
    Add({&RegisterCoalescerID, &BranchFolderPassID, &MachineBlockPlacementID});
  Add({&ExpandPostRAPseudosID, &LiveDebugValuesID});
  printAndVerify("Before printing");
}

TargetPassConfig *PTXTargetMachine::createPassConfig(PassManagerBase &PM) {
  return new PassPipeline(*this, PM);
}
