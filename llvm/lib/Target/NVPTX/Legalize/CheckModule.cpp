//===- CheckModule.cpp - Symbols that cannot be compiled ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Intrinsics/Images.h"
#include "Legalize/Legalize.h"
#include "Support/AddressSpaces.h"
#include "Support/Annotations.h"
#include "Support/Initializer.h"
#include "Support/NarrowSpaces.h"
#include "Support/Signature.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::ptxfold;

static Error reject(const Twine &Why) { return createStringError(Why); }

static Error checkName(const GlobalValue &GV) {
  if (isPTXIdentifier(GV.getName()))
    return Error::success();
  return reject("its name is reserved or not a PTX identifier, and it cannot "
                "be changed because other modules see it; rename it, or give "
                "it internal linkage");
}

static Error checkVariable(const GlobalVariable &GV,
                           const SubtargetDesc &Target) {
  unsigned AS = GV.getAddressSpace();
  if (!is_contained(
          {Space::Generic, Space::Global, Space::Shared, Space::Const}, AS))
    return reject("a module's variables cannot be in address space " +
                  Twine(AS) + "; use global (1), shared (3) or const (4)");
  if (GV.isThreadLocal())
    return reject("PTX has no thread-local variables");
  if (GV.hasAppendingLinkage())
    return reject("PTX has no appending linkage");
  if (!annotations(GV, "managed").empty() && !Target.has(30, 40))
    return reject("a managed variable needs sm_30 and PTX 4.0");
  if (Error Failure = opaqueInitializer(GV).takeError())
    return Failure;

  Expected<Initializer> Value = Initializer::of(GV);
  if (!Value)
    return Value.takeError();
  if (AS == Space::Shared &&
      (!Value->Bytes.empty() || !Value->Relocations.empty()))
    return reject("shared memory cannot have an initializer; store the value "
                  "in the kernel");
  const DataLayout &DL = GV.getDataLayout();
  if (!Value->Relocations.empty() && Target.PTX < 71 &&
      !hasWholeAddresses(*Value, DL.getTypeAllocSize(GV.getValueType()),
                         DL.getPointerSize()))
    return reject("a packed or shortened pointer in an initializer needs PTX "
                  "7.1");
  return checkName(GV);
}

static Error checkFunction(const Function &F, const SubtargetDesc &Target) {
  if (F.hasPrefixData() || F.hasPrologueData())
    return reject("PTX has no place for prefix or prologue data");
  if (F.hasGC())
    return reject("garbage collection is not supported");
  if (isKernel(F)) {
    if (!F.getReturnType()->isVoidTy())
      return reject("a kernel cannot return a value");
    if (Target.SM >= 90 && any_of(F.args(), isConstPointer) &&
        F.getDataLayout().getPointerSize(Space::Const) <
            F.getDataLayout().getPointerSize())
      return reject("from sm_90, a kernel's pointer to constant memory needs "
                    "64 bits; compile without short pointers");
    if (Error Failure = kernelDirectives(F, Target).takeError())
      return Failure;
  }
  return checkName(F);
}

static Error checkAlias(const GlobalAlias &Alias, const SubtargetDesc &Target) {
  auto *F =
      dyn_cast<Function>(Alias.getAliasee()->stripPointerCastsAndAliases());
  if (!F || isKernel(*F) || F->isDeclarationForLinker())
    return reject(
        "PTX can only alias a device function that the module defines");
  if (Alias.isWeakForLinker() || F->isWeakForLinker())
    return reject("neither an alias nor its function can be weak in PTX");
  if (!Target.has(30, 63))
    return reject("an alias needs sm_30 and PTX 6.3");
  return checkName(Alias);
}

/// Returns "file:line: " if debug info has the location of \p GV.
static std::string locationOf(const GlobalValue &GV) {
  auto Format = [](const auto *Node) {
    return (Node->getFilename() + ":" + Twine(Node->getLine()) + ": ").str();
  };
  if (auto *F = dyn_cast<Function>(&GV); F && F->getSubprogram())
    return Format(F->getSubprogram());
  SmallVector<DIGlobalVariableExpression *, 1> Descriptions;
  if (auto *Variable = dyn_cast<GlobalVariable>(&GV))
    Variable->getDebugInfo(Descriptions);
  return Descriptions.empty() ? "" : Format(Descriptions[0]->getVariable());
}

void ptxfold::checkModule(const Module &M, const SubtargetDesc &Target) {
  auto Report = [&](StringRef Kind, const GlobalValue &GV, Error Failure) {
    if (Failure)
      M.getContext().emitError(locationOf(GV) + Kind + " '" + GV.getName() +
                               "': " + toString(std::move(Failure)));
  };
  for (const GlobalVariable &GV : M.globals())
    if (isDeclaredInPTX(GV))
      Report("variable", GV, checkVariable(GV, Target));
  for (const Function &F : M)
    if (!F.isIntrinsic() && !(F.isDeclarationForLinker() && F.use_empty()))
      Report("function", F, checkFunction(F, Target));
  for (const GlobalAlias &Alias : M.aliases())
    Report("alias", Alias, checkAlias(Alias, Target));
  for (const GlobalIFunc &IFunc : M.ifuncs())
    Report("ifunc", IFunc, reject("PTX has no indirect functions"));
  if (Error Failure = orderVariables(M).takeError())
    M.getContext().emitError(toString(std::move(Failure)));
}
