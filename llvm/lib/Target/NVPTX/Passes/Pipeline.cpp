//===- Pipeline.cpp - The order of all passes -----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every pass is here, from the middle end to the printer, with the reason for
// its place. Passes.def gives the name of each, and the function that
// implements it.
//
// These passes of LLVM's default pipeline are left out:
//
//   loop-reduce, separate-const-offset-from-gep, slsr, nary-reassociate
//       The address planner does their work. Two of them are wrong where an
//       index wraps.
//   load-store-vectorizer, on its own
//       It runs inside ptxfold-vectorize, which limits it to proved distances.
//   consthoist
//       Any constant can be an immediate.
//   mergeicmps, expand-memcmp, partially-inline-libcalls, replace-with-veclib
//       There is no C library or vector library.
//   gc-lowering, shadow-stack-gc-lowering
//       A function with a garbage collector is diagnosed.
//   machine-sink, without -ptxfold-sink
//       It is quadratic in a chain of branches, and undoes ptxfold-sunk-code.
//   peephole-opt, tailduplication, the machine schedulers
//       ptxas does this work again, and a copied block can change convergence.
//   register allocation, and all that needs it, such as prologepilog
//       Registers stay virtual. ptxfold-frame-layout places stack objects.
//   the stock target's legacy passes
//       They cast the machine to their own class. A few of its new-style passes
//       are run by name through PassContext.
//
//===----------------------------------------------------------------------===//

#include "Passes/Pipeline.h"
#include "Lowering/Selector.h"
#include "Passes/LegacyPasses.h"
#include "Passes/NewPasses.h"
#include "Passes/PassContext.h"
#include "Support/SpaceAliasAnalysis.h"
#include "Support/StockOptions.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Scalar.h"
#include "llvm/Transforms/Utils.h"

using namespace llvm;
using namespace llvm::ptxfold;

static cl::opt<bool> UnrollInBackEnd(
    "ptxfold-unroll-in-back-end",
    cl::desc("Unroll loops that another front end's middle end has left"));

static cl::opt<bool> Sink("ptxfold-sink",
                          cl::desc("Move arithmetic to the block of its use"));

namespace {
/// Adds rows of the table to one of the middle end's pass managers.
struct Adder {
  void operator()(FunctionPassManager &Passes, ArrayRef<PTXPass> Kinds) const {
    for (PTXPass Kind : Kinds)
      addNewPass(Passes, Kind, Context);
  }

  void operator()(CGSCCPassManager &Passes, ArrayRef<PTXPass> Kinds) const {
    FunctionPassManager FunctionPasses;
    (*this)(FunctionPasses, Kinds);
    Passes.addPass(createCGSCCToFunctionPassAdaptor(std::move(FunctionPasses)));
  }

  void operator()(ModulePassManager &Passes, ArrayRef<PTXPass> Kinds) const {
    for (PTXPass Kind : Kinds)
      if (FunctionPassManager One; addNewPass(One, Kind, Context))
        Passes.addPass(createModuleToFunctionPassAdaptor(std::move(One)));
      else
        addNewPass(Passes, Kind, Context);
  }

  std::shared_ptr<PassContext> Context;
};
} // namespace

/// These tell LLVM which pointers may alias, and keep it from wrong folds. Each
/// pipeline needs them, since linking brings in other modules' code.
static constexpr PTXPass FirstSafeguards[] = {
    PTXPass::UnifyShared, PTXPass::HideStrays, PTXPass::WrongFolds,
    // This applies to the copies that hide stray pointers too.
    PTXPass::ReturnedPointers};

/// These passes keep LLVM's optimizer from changing what a program means.
static void addSafeguards(PassBuilder &Builder, const Adder &Add) {
  Builder.registerPipelineStartEPCallback(
      [Add](ModulePassManager &Passes, OptimizationLevel) {
        // Both need the front end's marker, which the second deletes.
        Add(Passes, {PTXPass::HostVariables, PTXPass::ClassArguments});
        // CUDA's atomic functions are known by name, so this precedes inlining.
        Add(Passes, PTXPass::CUDAAtomics);
        // Results still go through memory.
        Add(Passes, PTXPass::UnionResults);
        Add(Passes, FirstSafeguards);
        // Nothing has yet moved, merged or copied code.
        Add(Passes, {PTXPass::AssemblyAccesses, PTXPass::Convergence});
      });
  // SROA has run, and nothing has yet used alias analysis.
  Builder.registerPipelineEarlySimplificationEPCallback(
      [Add](ModulePassManager &Passes, OptimizationLevel Level,
            ThinOrFullLTOPhase Phase) {
        if (Phase == ThinOrFullLTOPhase::ThinLTOPostLink)
          Add(Passes, PTXPass::ClassArguments);
        if (Level != OptimizationLevel::O0)
          Add(Passes, PTXPass::MarkBarriers);
      });
  // Barriers have just been inlined.
  Builder.registerCGSCCOptimizerLateEPCallback(
      [Add](CGSCCPassManager &Passes, OptimizationLevel Level) {
        if (Level != OptimizationLevel::O0)
          Add(Passes, PTXPass::MarkBarriers);
      });
  // A pointer that seemed to escape may have turned out to be only read.
  Builder.registerPeepholeEPCallback(
      [Add](FunctionPassManager &Passes, OptimizationLevel) {
        Add(Passes, PTXPass::MarkBarriers);
      });
  // The inliner of this pipeline has no hook after it.
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [Add](ModulePassManager &Passes, OptimizationLevel) {
        Add(Passes, FirstSafeguards);
        Add(Passes, {PTXPass::ClassArguments, PTXPass::Unrestrict});
      });
  Builder.registerOptimizerLastEPCallback(
      [Add](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        Add(Passes, PTXPass::UnmarkBarriers);
      });
}

/// These passes need what the optimizer would lose before code generation.
static void addOptimizations(PassBuilder &Builder, const Adder &Add) {
  // SROA has run. InstCombine, Reassociate and the inliner have not. Linking
  // neighbors leaves fewer indices to widen.
  Builder.registerPipelineEarlySimplificationEPCallback(
      [Add](ModulePassManager &Passes, OptimizationLevel Level,
            ThinOrFullLTOPhase) {
        if (Level != OptimizationLevel::O0)
          Add(Passes, {PTXPass::MathCalls, PTXPass::LocalTables,
                       PTXPass::Neighbors, PTXPass::SignedIndices});
      });
  // Functions that compute an index or access memory have just been inlined.
  Builder.registerCGSCCOptimizerLateEPCallback(
      [Add](CGSCCPassManager &Passes, OptimizationLevel Level) {
        if (Level != OptimizationLevel::O0)
          Add(Passes, {PTXPass::RestrictScopes, PTXPass::Neighbors});
      });
  // Inlining is over, and the optimizer has not yet dropped assumptions.
  Builder.registerOptimizerEarlyEPCallback([Add](ModulePassManager &Passes,
                                                 OptimizationLevel Level,
                                                 ThinOrFullLTOPhase) {
    if (Level.getSpeedupLevel() > 1)
      Add(Passes, PTXPass::Inlining);
    if (Level != OptimizationLevel::O0)
      Add(Passes, PTXPass::AssumedSpaces);
  });
  // Inlining is over, and no loop is partly unrolled yet.
  Builder.registerVectorizerStartEPCallback(
      [Add](FunctionPassManager &Passes, OptimizationLevel Level) {
        if (Level.getSpeedupLevel() < 2 || Level.isOptimizingForSize())
          return;
        Add(Passes, {PTXPass::PromoteArrays, PTXPass::PrepareLoops});
      });
  // This takes the loops that LLVM's unroller has left. llc runs it only on
  // request, since its time grows with each copy.
  Builder.registerOptimizerLastEPCallback([Add](ModulePassManager &Passes,
                                                OptimizationLevel Level,
                                                ThinOrFullLTOPhase) {
    if (Level.getSpeedupLevel() > 1)
      Add(Passes, PTXPass::UnrollLoops);
  });
}

/// At each hook, the safeguards come first.
void ptxfold::addToMiddleEnd(PassBuilder &Builder,
                             const std::shared_ptr<PassContext> &Context) {
  addSafeguards(Builder, {Context});
  addOptimizations(Builder, {Context});
}

void ptxfold::addStandalonePlanner(FunctionPassManager &Passes) {
  for (PTXPass Kind : {PTXPass::PlanAddresses, PTXPass::LoopCounters})
    addNewPass(Passes, Kind, /*Context=*/nullptr);
}

namespace {
/// The members are defined in the order in which their passes run.
class Pipeline final : public TargetPassConfig {
public:
  Pipeline(TargetMachine &TM, PassManagerBase &PM,
           std::shared_ptr<PassContext> Context)
      : TargetPassConfig(TM, PM), Context(std::move(Context)) {}

  void addChecks();
  void addPlacement();
  void addIRPasses() override;
  bool addPreISel() override;
  bool addInstSelector() override;
  void addMachinePasses() override;

private:
  void addAliasAnalyses();
  void addOptimizations();
  void addMachineSSAPasses();

  bool optimizes() const { return getOptLevel() != CodeGenOptLevel::None; }
  void add(PTXPass Kind) {
    if (isOn(Kind))
      addPass(createLegacyPass(Kind, Context));
  }
  void add(AnalysisID ID) { addPass(ID); }
  template <typename FirstT, typename SecondT, typename... RestT>
  void add(FirstT First, SecondT Second, RestT... Rest) {
    add(First);
    add(Second, Rest...);
  }

  std::shared_ptr<PassContext> Context;
};
} // namespace

/// Selection cannot fail except by crashing, so all errors are reported here,
/// before any PTX is written.
void Pipeline::addChecks() {
  // Code that __nvvm_reflect guards for other subtargets must not be checked.
  add(PTXPass::BeginLowering, PTXPass::Reflect);
  // Another middle end may have run, or none.
  add(PTXPass::HostVariables, PTXPass::ClassArguments, PTXPass::UnifyShared,
      PTXPass::ReturnedPointers, PTXPass::RestrictScopes);
  // These create, rename and strip symbols, so they precede the check of
  // symbols.
  add(PTXPass::Constructors, PTXPass::Symbols, PTXPass::HostFeatures);
  add(PTXPass::CheckModule);

  add(PTXPass::UnreachableBlocks, PTXPass::ConvergenceTokens,
      PTXPass::ConstrainedFloat);
  // The expansions that follow handle only the types that pass this check.
  add(PTXPass::CheckTypes);
  // Intrinsics that stand for other instructions are expanded, so that the
  // check and placement see those. Vector predication expands into the others.
  add(PTXPass::RevealStrays, PTXPass::Hints, PTXPass::VectorPredication,
      PTXPass::VectorIntrinsics, PTXPass::FloatIntrinsics,
      PTXPass::InexactRemainders, PTXPass::IntegerIntrinsics,
      PTXPass::MatrixIntrinsics, PTXPass::MaskedIntrinsics);
  add(PTXPass::CheckInstructions, PTXPass::DiscardAfterErrors);
}

void Pipeline::addPlacement() {
  // A twin is then placed and optimized like any other kernel.
  if (optimizes())
    add(PTXPass::Twins);
  // Each variable, argument list and parameter gets its state space.
  add(PTXPass::Variadics, PTXPass::GenericVariables);
  // Other front ends have local tables too.
  if (optimizes())
    add(PTXPass::LocalTables);
  add(PTXPass::WideIntrinsics, PTXPass::Stack, PTXPass::ByValArguments);
  // The copies of by-value arguments can often live in registers.
  // What stays in memory is aligned before memset and memcpy are expanded.
  if (optimizes())
    add(PTXPass::SplitAllocas, PTXPass::AlignArrays);

  // Pointers are followed between functions from here on. As a module pass,
  // this one also lets every function finish the passes above first.
  add(PTXPass::SpaceQueries);
  // The loads and stores of a copy should have their spaces inferred too.
  add(PTXPass::MemoryIntrinsics);
  // Alignment is not inferred through a cast.
  if (optimizes())
    add(PTXPass::InferSpaces, PTXPass::ReadOnlyLoads, PTXPass::DynamicShared);
  // An atomic on local memory is a plain access, so ordering needs the spaces.
  add(PTXPass::ImageHandles, PTXPass::OrderAtomics);
}

// Here TargetPassConfig adds pre-isel-intrinsic-lowering and expand-ir-insts.

void Pipeline::addIRPasses() {
  // This precedes every pass that copies or moves code.
  add(PTXPass::Convergence);
  addPass(createAtomicExpandLegacyPass());
  addPass(createPostInlineEntryExitInstrumenterPass());
  addPass(createScalarizeMaskedMemIntrinLegacyPass());
  // No later pass expands anything into writes.
  add(PTXPass::ReadOnlySpaces);
  addPass(createExpandReductionsPass());
  addPass(createUnreachableBlockEliminationPass());
  if (optimizes())
    addOptimizations();
  else
    add(PTXPass::WidenLoads);
}

/// The DAG builder asks these whether a load reads constant memory.
void Pipeline::addAliasAnalyses() {
  addPass(createExternalAAWrapperPass([](Pass &, Function &, AAResults &All) {
    static SpaceAA::Result Spaces;
    All.addAAResult(Spaces);
  }));
  addPass(createTypeBasedAAWrapperPass());
  addPass(createScopedNoAliasAAWrapperPass());
  addPass(createBasicAAWrapperPass());
}

void Pipeline::addOptimizations() {
  addAliasAnalyses();
  // Neighboring expansions have parts in common, for EarlyCSE to merge.
  add(PTXPass::VideoInstructions);
  // EarlyCSE is the first user of InstSimplify. It merges the casts that
  // inference repeats, so that equal addresses have equal polynomials.
  add(PTXPass::PointerDifferences);
  addPass(createEarlyCSEPass());
  // No pass has yet moved arithmetic or changed its blocks.
  add(PTXPass::NoteFusion);
  // Equal conditions are now one value.
  add(PTXPass::GuardedRepeats, PTXPass::SunkCode);
  // The second needs equal masks to be merged.
  add(PTXPass::CachePolicies, PTXPass::MaskedDefaults);
  // This precedes the first user of ScalarEvolution.
  add(PTXPass::LongChains);

  // This changes the size of loops, by which later passes judge them.
  add(PTXPass::FlattenBranches);

  // This needs state spaces. It leaves the vectorizer to join the accesses that
  // it has shown to be aligned, and the planner to choose their addresses.
  add(PTXPass::VersionLoops);

  // Alias analysis cannot tell merged arrays apart, nor see through the
  // planner's addresses, so the vectorizer precedes both.
  // It alone moves accesses by what alias analysis says of calls.
  add(PTXPass::MarkBarriers);
  if (!stockFlag("disable-nvptx-load-store-vectorizer"))
    add(PTXPass::Vectorize);
  add(PTXPass::UnmarkBarriers, PTXPass::WidenLoads, PTXPass::MergeArrays);

  // A division of a short number needs no test at run time.
  add(PTXPass::ShortDividends, PTXPass::DivisionChains);

  // The planner's costs depend on how each loop will be unrolled.
  if (UnrollInBackEnd)
    add(PTXPass::UnrollLoops);
  addPass(createLoopSimplifyPass());
  add(PTXPass::ExposeTripCounts);
  add(PTXPass::PlanAddresses);
  // Planning can leave an index with nothing to do but count.
  add(PTXPass::LoopCounters);
  // Until here, the planner could see each quotient as a division.
  add(PTXPass::Reciprocals);
  // The blocks are final, and no analysis needs the original forms any more.
  add(PTXPass::RestoreFusion, PTXPass::BFloats, PTXPass::BlockSizes,
      PTXPass::TileIndices);
}

// Here TargetPassConfig adds codegenprepare, and lowers invokes to calls.

/// No IR pass may follow these, since it could undo them.
bool Pipeline::addPreISel() {
  if (optimizes())
    add(PTXPass::ExactAbs, PTXPass::OpaqueAddresses);
  return false;
}

bool Pipeline::addInstSelector() {
  addPass(createSelectorPass(*TM, Context->Target));
  add(PTXPass::FoldImmediates, PTXPass::FallThrough);
  return false;
}

void Pipeline::addMachineSSAPasses() {
  if (optimizes()) {
    add(&OptimizePHIsLegacyID, &StackColoringLegacyID,
        &DeadMachineInstructionElimID, &EarlyMachineLICMID,
        &MachineCSELegacyID);
    if (Sink)
      add(&MachineSinkingLegacyID);
    // These repeat instructions on purpose, so they follow CSE.
    add(PTXPass::ScaledAdds, PTXPass::PointerStarts);
  }
  // These need the final uses of each value.
  add(PTXPass::NaNBits, PTXPass::NegatedMinMax, PTXPass::SignOfAbs,
      PTXPass::PackedAddConstants, PTXPass::ExtendedHalves, PTXPass::HighSums,
      PTXPass::WideScales, PTXPass::TestedOperands, PTXPass::NegativeShifts,
      PTXPass::ShortMinMaxTests, PTXPass::SignSelectors, PTXPass::MergedTruths,
      PTXPass::ClusterOffsets);
  // The workarounds have seen each product and its sum apart.
  if (optimizes())
    add(PTXPass::SumAddresses);
  // Stack coloring has merged the slots.
  add(PTXPass::FrameLayout);
  printAndVerify("After machine SSA optimization");
}

void Pipeline::addMachinePasses() {
  addMachineSSAPasses();
  // PTX has no phis. Coalescing removes most of the copies that replace them.
  if (optimizes())
    add(&ProcessImplicitDefsID, &UnreachableMachineBlockElimID,
        &LiveVariablesID, &MachineLoopInfoID);
  add(&PHIEliminationID, &TwoAddressInstructionPassID);
  if (optimizes())
    add(&RegisterCoalescerID, &BranchFolderPassID, &MachineBlockPlacementID);
  add(&ExpandPostRAPseudosID, &LiveDebugValuesID);
  printAndVerify("Before printing");
}

TargetPassConfig *ptxfold::createPipeline(TargetMachine &TM,
                                          legacy::PassManagerBase &PM,
                                          std::shared_ptr<PassContext> Context,
                                          bool StartsFromIR) {
  auto *Passes = new Pipeline(TM, PM, std::move(Context));
  // TargetPassConfig has no hook before its own expansion of memcpy.
  if (StartsFromIR) {
    Passes->addChecks();
    Passes->addPlacement();
  }
  return Passes;
}
