//===- Bind.cpp - Giving clang's symbols nvcc's names ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   define ptx_kernel void @_ZL5scalePf(...)             with nvcc's
//   .entry _Z5scalePf(...)                               becomes
//   define internal ptx_kernel void @_Z5scalePf(...)
//
// The module must have passed through prepareBitcode and the optimizer.
//
//===----------------------------------------------------------------------===//

#include "Bitcode.h"
#include "Editing.h"
#include "Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

static void adopt(GlobalObject &GO, const Symbol &Theirs) {
  if (auto *GV = dyn_cast<GlobalVariable>(&GO))
    GV->setAlignment(std::max(GV->getDataLayout().getPreferredAlign(GV),
                              Align(Theirs.Alignment)));
  if (GO.isDeclaration() || Theirs.Linkage == Symbol::Extern)
    return;
  GO.setComdat(nullptr);
  GO.setVisibility(GlobalValue::DefaultVisibility);
  GO.setLinkage(Theirs.Linkage == Symbol::Visible ? GlobalValue::ExternalLinkage
                : Theirs.Linkage == Symbol::Weak
                    ? GlobalValue::WeakODRLinkage
                    : GlobalValue::InternalLinkage);
}

/// Whether nvcc may know \p GO. The optimizer may have changed any other.
static bool isCandidate(const GlobalObject &GO,
                        const SmallPtrSetImpl<GlobalValue *> &Kept) {
  const auto *GV = dyn_cast<GlobalVariable>(&GO);
  return !isReserved(GO) &&
         (!GO.hasLocalLinkage() || Kept.contains(&GO) ||
          (GV && GV->isConstant() && !GV->hasPrivateLinkage() &&
           !GV->getName().starts_with("_ZZ")));
}

/// Deals with a symbol that nvcc's module does not have.
static Error disown(GlobalObject &GO, bool IsRelocatable) {
  std::string Name = sourceName(GO.getName());
  if (isKernel(GO) && !GO.isDeclaration()) {
    // Lambdas are numbered, so with one more the others may have moved.
    if (StringRef(Name).contains("'lambda"))
      return createStringError("only clang instantiates '" + Twine(Name) + "'");
    internalize(GO);
    if (GO.use_empty())
      GO.eraseFromParent();
    return Error::success();
  }
  auto *GV = dyn_cast<GlobalVariable>(&GO);
  if (GV && GV->hasInitializer() &&
      (!IsRelocatable || (GV->isConstant() && !GV->isExternallyInitialized())))
    internalize(GO);
  return Error::success();
}

static StringRef unqualified(StringRef Name) {
  Name = Name.split('<').first;
  return Name.substr(Name.rfind(':') + 1);
}

/// The PTX of nvcc's variables that \p M lacks. None may be one of \p Unmatched
/// under another name, or the host and the device would each have their own.
static Expected<std::string> missingVariables(const Module &M,
                                              const Interface &Theirs,
                                              ArrayRef<std::string> Unmatched) {
  std::string PTX;
  for (const auto &[Name, S] : Theirs.Symbols) {
    if (!isHostVariable(Name, S) || M.getNamedValue(Name))
      continue;
    std::string Source = sourceName(Name);
    for (const std::string &Other : Unmatched)
      if (unqualified(Other) == unqualified(Source))
        return createStringError("'" + Twine(Source) + "' may be clang's '" +
                                 Other + "'");
    PTX += S.Text + "\n";
  }
  return PTX;
}

static Expected<std::string> bindSymbols(Module &M, const Interface &Theirs,
                                         bool IsRelocatable) {
  SmallVector<GlobalValue *> Used;
  collectUsedGlobalVariables(M, Used, /*CompilerUsed=*/true);
  SmallPtrSet<GlobalValue *, 32> Kept(Used.begin(), Used.end());
  std::vector<GlobalObject *> Candidates;
  std::vector<std::string> OurNames, TheirNames, Unmatched;
  for (GlobalObject &GO : M.global_objects())
    if (isCandidate(GO, Kept)) {
      Candidates.push_back(&GO);
      OurNames.push_back(GO.getName().str());
    }
  for (const auto &[Name, S] : Theirs.Symbols)
    TheirNames.push_back(Name);
  auto Matches = matchNames(OurNames, TheirNames);

  SmallVector<GlobalValue *> Matched;
  for (GlobalObject *GO : Candidates) {
    auto Match = Matches.find(GO->getName().str());
    if (Match == Matches.end()) {
      if (auto *GV = dyn_cast<GlobalVariable>(GO);
          GV && GV->isExternallyInitialized())
        Unmatched.push_back(sourceName(GO->getName()));
      if (Error Failure = disown(*GO, IsRelocatable))
        return Failure;
      continue;
    }
    GO->setName(Match->second);
    if (GO->getName() != Match->second)
      return createStringError("clang has two symbols named '" +
                               Twine(Match->second) + "'");
    const Symbol &Model = *Theirs.find(Match->second);
    if (GO->isDeclaration() && Model.Space == ".global" &&
        GO->getAddressSpace() == NVPTXAS::ADDRESS_SPACE_CONST)
      GO = &moveToGlobalMemory(cast<GlobalVariable>(*GO));
    adopt(*GO, Model);
    if (isa<GlobalVariable>(GO) && !GO->isDeclaration())
      Matched.push_back(GO);
  }
  appendToCompilerUsed(M, Matched);
  return missingVariables(M, Theirs, Unmatched);
}

static void disableOptimization(Function *F) {
  for (Attribute::AttrKind Kind : {Attribute::OptimizeForSize,
                                   Attribute::MinSize, Attribute::AlwaysInline})
    F->removeFnAttr(Kind);
  F->addFnAttr(Attribute::NoInline);
  F->addFnAttr(Attribute::OptimizeNone);
}

Expected<std::string> nvcc::bindBitcode(const Job &J, const Interface &Theirs,
                                        const Restraints &Limits,
                                        const std::string &Input,
                                        const std::string &Output) {
  std::string Missing;
  if (Error Failure = rewrite(Input, Output, [&](Module &M) -> Error {
        if (Error Failure =
                bindSymbols(M, Theirs, J.Relocatable).moveInto(Missing))
          return Failure;
        if (Limits.Recursions)
          for_each(findRecursiveFunctions(M), disableOptimization);
        for (Function &F : M) {
          // llc's flags give the target.
          F.removeFnAttr("target-cpu");
          F.removeFnAttr("target-features");
          if (auto Limit = Limits.Registers.find(F.getName().str());
              Limit != Limits.Registers.end())
            F.addFnAttr("nvvm.maxnreg", utostr(Limit->second));
        }
        return Error::success();
      }))
    return Failure;
  return Missing;
}
