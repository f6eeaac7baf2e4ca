//===- Bind.cpp - Fitting the optimized module to nvcc's ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symbols get nvcc's linkage, and the kernels that keep nvcc's code are
// removed. Only now is it known which kernels need a function that PTXFold
// lacks, since many calls are in branches that the optimizer deletes.
//
//===----------------------------------------------------------------------===//

#include "Bitcode/Bitcode.h"
#include "Bitcode/Editing.h"
#include "PTXFold/Twins.h"
#include "Toolkit/Names.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instruction.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

/// Adds to \p Limits the kernels that use \p Culprit. Fails if other files or
/// the host can reach it in another way.
static Error keepUsers(GlobalValue &Culprit, const std::string &Cause,
                       Restraints &Limits) {
  SetVector<Value *> Reached;
  Reached.insert(&Culprit);
  for (size_t N = 0; N != Reached.size(); ++N) {
    auto *GV = dyn_cast<GlobalValue>(Reached[N]);
    if (GV && isKernel(*GV))
      Limits.Kept.try_emplace(GV->getName().str(), Refusal{Cause});
    else if (GV && !GV->isDeclaration() && !GV->isDiscardableIfUnused())
      return createStringError(Cause);
    for (User *U : Reached[N]->users())
      Reached.insert(isa<Instruction>(U) ? cast<Instruction>(U)->getFunction()
                                         : U);
  }
  return Error::success();
}

static Error keepUnsupported(Module &M, const Interface &Theirs,
                             const Unsupported &LeftOut, Restraints &Limits) {
  for (const auto &[Name, Why] : LeftOut) {
    std::string Cause = "in '" + sourceName(Name) + "', " + Why;
    const Symbol *S = Theirs.find(Name);
    if (S && S->Kind == Symbol::Kernel)
      Limits.Kept.try_emplace(Name, Refusal{Cause});
    else if (S && S->Linkage == Symbol::Visible)
      return createStringError(Cause);
    if (Function *F = M.getFunction(Name))
      if (Error Failure = keepUsers(*F, Cause, Limits))
        return Failure;
  }
  for (Function &F : M) {
    const Symbol *S = Theirs.find(F.getName());
    if (F.isDeclaration() && !F.isIntrinsic() &&
        !isDefinedByDriver(F.getName()) && (!S || S->Linkage != Symbol::Extern))
      if (Error Failure = keepUsers(
              F, "'" + sourceName(F.getName()) + "' has no definition", Limits))
        return Failure;
  }
  return Error::success();
}

static Error removeKernels(Module &M, const Restraints &Limits) {
  for (const auto &[Name, Why] : Limits.Kept)
    if (Function *F = M.getFunction(Name))
      F->deleteBody();
  ModuleAnalysisManager Analyses;
  GlobalDCEPass().run(M, Analyses);
  // A kernel of ours launches it.
  for (const auto &[Name, Why] : Limits.Kept)
    if (M.getFunction(Name))
      return createStringError(Why.Cause);
  return Error::success();
}

static void adoptLinkage(Module &M, const Interface &Theirs) {
  SmallVector<GlobalValue *> Named;
  for (GlobalObject &GO : M.global_objects()) {
    const Symbol *S = Theirs.find(GO.getName());
    if (GO.isDeclaration() || isReserved(GO))
      continue;
    if (!S || S->Linkage == Symbol::Extern) {
      GO.setLinkage(GlobalValue::InternalLinkage);
      continue;
    }
    // The optimizer may have changed what was internal.
    if (GO.hasLocalLinkage() &&
        !(isa<GlobalVariable>(GO) && isHostVariable(GO.getName(), *S)))
      continue;
    GO.setLinkage(S->Linkage == Symbol::Visible ? GlobalValue::ExternalLinkage
                  : S->Linkage == Symbol::Internal
                      ? GlobalValue::InternalLinkage
                  : GO.isInterposable() ? GlobalValue::WeakAnyLinkage
                                        : GlobalValue::WeakODRLinkage);
    if (isa<GlobalVariable>(GO) && S->Space != ".shared")
      Named.push_back(&GO);
  }
  appendToCompilerUsed(M, Named);
}

static void disableOptimization(Function *F) {
  for (Attribute::AttrKind Kind : {Attribute::OptimizeForSize,
                                   Attribute::MinSize, Attribute::AlwaysInline})
    F->removeFnAttr(Kind);
  F->addFnAttr(Attribute::NoInline);
  F->addFnAttr(Attribute::OptimizeNone);
}

Error nvcc::bindBitcode(const Job &J, const Interface &Theirs,
                        const Unsupported &LeftOut, Restraints &Limits,
                        const std::string &Input, const std::string &Output) {
  return rewrite(Input, Output, [&](Module &M) -> Error {
    // llc may have rejected a function that has a body.
    if (Error Failure = keepUnsupported(M, Theirs, LeftOut, Limits))
      return Failure;
    if (J.DebugInfo && !Limits.Kept.empty())
      return createStringError(Limits.Kept.begin()->second.Cause);
    if (Error Failure = removeKernels(M, Limits))
      return Failure;
    adoptLinkage(M, Theirs);
    if (Limits.Recursions)
      for_each(findRecursiveFunctions(M), disableOptimization);
    for (Function &F : M) {
      // llc's flags give the target.
      F.removeFnAttr("target-cpu");
      F.removeFnAttr("target-features");
      if (Limits.Single.count(F.getName().str()))
        F.addFnAttr(llvm::twins::TwinAttribute, "false");
      if (auto Limit = Limits.Registers.find(F.getName().str());
          Limit != Limits.Registers.end())
        F.addFnAttr("nvvm.maxnreg", utostr(Limit->second));
    }
    return Error::success();
  });
}
