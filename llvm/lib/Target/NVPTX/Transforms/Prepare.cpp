//===- Prepare.cpp - From any IR to IR that can be selected ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Everything that changes the module as a whole, or can refuse it, happens
// here, before the first line of PTX is written.
//
//===----------------------------------------------------------------------===//

#include "Intrinsics/Images.h"
#include "Transforms/Transforms.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::ptxfold;

static constexpr char LoweringMarker[] = "ptxfold.lowering";

bool ptxfold::isBeingLowered(const Module &M) {
  return M.getNamedMetadata(LoweringMarker);
}

namespace {
/// Runs LLVM's own IR passes by name, stock NVPTX's among them.
class LibraryPasses {
public:
  LibraryPasses(TargetMachine &TM, TargetMachine &Stock) : Builder(&Stock) {
    Functions.registerPass([&] { return TM.getTargetIRAnalysis(); });
    Builder.registerModuleAnalyses(Modules);
    Builder.registerCGSCCAnalyses(CallGraph);
    Builder.registerFunctionAnalyses(Functions);
    Builder.registerLoopAnalyses(Loops);
    Builder.crossRegisterProxies(Loops, Functions, CallGraph, Modules);
  }

  /// nvvm-reflect knows the chip only as part of these.
  void runPipelineStart(Module &M) {
    ModulePassManager Passes;
    Builder.invokePipelineStartEPCallbacks(Passes, OptimizationLevel::O0);
    Passes.run(M, Modules);
    Modules.clear();
  }

  void run(StringRef Pipeline, Module &M) {
    ModulePassManager Passes;
    cantFail(Builder.parsePassPipeline(Passes, Pipeline));
    Passes.run(M, Modules);
    Modules.clear();
  }

  void run(StringRef Pipeline, Function &F) {
    auto [Entry, IsNew] = Parsed.try_emplace(Pipeline);
    if (IsNew)
      cantFail(Builder.parsePassPipeline(Entry->second, Pipeline));
    Entry->second.run(F, Functions);
    Functions.clear();
  }

private:
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager CallGraph;
  ModuleAnalysisManager Modules;
  PassBuilder Builder;
  StringMap<FunctionPassManager> Parsed;
};

class Prepare final : public ModulePass {
public:
  static inline char ID = 0;
  Prepare(TargetMachine &TM, TargetMachine &Stock, const Chip &Target)
      : ModulePass(ID), TM(TM), Stock(Stock), Target(Target) {}

  StringRef getPassName() const override { return "PTXFold preparation"; }
  bool runOnModule(Module &M) override;

private:
  bool optimizes(const Function &F) const {
    return TM.getOptLevel() != CodeGenOptLevel::None && !F.hasOptNone();
  }
  void simplifyAndCheck(Function &F, LibraryPasses &Library) const;
  void prepareStack(Function &F, LibraryPasses &Library) const;
  void prepareAccesses(Function &F, LibraryPasses &Library) const;

  TargetMachine &TM;
  TargetMachine &Stock;
  const Chip Target;
};
} // namespace

/// After an error there is nothing to compile, and later passes could crash on
/// what was refused.
static bool discardIfRefused(Module &M) {
  if (!M.getContext().getDiagHandlerPtr()->HasErrors)
    return false;
  for (Function &F : M) {
    F.deleteBody();
    F.setComdat(nullptr);
  }
  // An alias or an ifunc is valid only while its function has a body.
  SmallVector<GlobalValue *> Indirect(make_pointer_range(M.aliases()));
  append_range(Indirect, make_pointer_range(M.ifuncs()));
  for (GlobalValue *GV : Indirect) {
    auto *Declaration = new GlobalVariable(
        M, Type::getInt8Ty(M.getContext()), /*isConstant=*/false,
        GlobalValue::ExternalLinkage, nullptr, "", nullptr,
        GV->getThreadLocalMode(), GV->getAddressSpace());
    Declaration->takeName(GV);
    GV->replaceAllUsesWith(Declaration);
    GV->eraseFromParent();
  }
  return true;
}

static bool callsIntrinsic(const Function &F, StringRef Prefix) {
  return any_of(instructions(F), [&](const Instruction &I) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    return Call && Call->getCalledFunction()->getName().starts_with(Prefix);
  });
}

/// Intrinsics that stand for other instructions are expanded first, so that the
/// check, and placement after it, see those instructions.
void Prepare::simplifyAndCheck(Function &F, LibraryPasses &Library) const {
  // __nvvm_reflect guards code for other chips.
  removeUnreachableBlocks(F);
  dropConvergenceTokens(F);
  unconstrainFloatingPoint(F);
  if (!checkTypes(F))
    return;
  lowerHints(F);
  lowerVectorPredication(F);
  expandVectorIntrinsics(F);
  expandFloatIntrinsics(F);
  expandIntegerIntrinsics(F);
  if (callsIntrinsic(F, "llvm.matrix."))
    Library.run("lower-matrix-intrinsics<minimal>", F);
  if (callsIntrinsic(F, "llvm.masked.") ||
      callsIntrinsic(F, "llvm.experimental.vector.histogram."))
    Library.run("scalarize-masked-mem-intrin", F);
  checkInstructions(F, Target);
}

void Prepare::prepareStack(Function &F, LibraryPasses &Library) const {
  normalizeStack(F);
  lowerByValArguments(F, Target);
  if (optimizes(F) && any_of(F.getEntryBlock(), IsaPred<AllocaInst>)) {
    Library.run("sroa<preserve-cfg>", F);
    remarkOnLocalArrays(F);
  }
}

void Prepare::prepareAccesses(Function &F, LibraryPasses &Library) const {
  expandMemoryIntrinsics(F, TM.getTargetTransformInfo(F));
  if (optimizes(F)) {
    findSpaces(F, [&] {
      Library.run("infer-address-spaces,nvptx-tag-invariant-loads", F);
    });
    remarkOnGenericAccesses(F);
  }
  localizeImageHandles(F);
  orderAtomics(F, Target, *TM.getSubtargetImpl(F)->getTargetLowering());
}

bool Prepare::runOnModule(Module &M) {
  M.getOrInsertNamedMetadata(LoweringMarker);
  // -march alone leaves the module's triple as it was, and passes go by that.
  M.setTargetTriple(TM.getTargetTriple());
  LibraryPasses Library(TM, Stock);
  Library.runPipelineStart(M);
  Library.run("nvptx-lower-ctor-dtor", M);
  legalizeSymbols(M);
  for (Function &F : M)
    dropHostFeatures(F);

  checkModule(M, Target);
  for (Function &F : M)
    if (!F.isDeclarationForLinker())
      simplifyAndCheck(F, Library);
  if (discardIfRefused(M))
    return true;

  lowerVariadics(M);
  Library.run("generic-to-nvvm", M);
  for (Function &F : M)
    if (!F.isDeclarationForLinker()) {
      expandWideIntrinsics(F);
      prepareStack(F, Library);
    }
  // From here on, pointers are followed from one function into another.
  lowerSpaceQueries(M);
  for (Function &F : M)
    if (!F.isDeclarationForLinker())
      prepareAccesses(F, Library);
  return true;
}

ModulePass *ptxfold::createPreparePass(TargetMachine &TM, TargetMachine &Stock,
                                       const Chip &Target) {
  return new Prepare(TM, Stock, Target);
}
