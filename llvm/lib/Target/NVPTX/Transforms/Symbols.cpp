//===- Symbols.cpp - Symbols that PTX cannot have -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   internal @a.b               =>   a_$_b
//   an internal alias           =>   what it stands for
//   a call to a kernel          =>   a call to a device function with its body
//
// Other modules know an external symbol by its name, so a bad one is left for
// checkModule to report.
//
//===----------------------------------------------------------------------===//

#include "Support/Signature.h"
#include "Transforms/Transforms.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Mangler.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::ptxfold;

static bool isIdentifierLetter(char C) {
  return isAlnum(C) || C == '_' || C == '$';
}

bool ptxfold::isPTXIdentifier(StringRef Name) {
  return !Name.empty() && all_of(Name, isIdentifierLetter) &&
         !isDigit(Name[0]) && (isAlpha(Name[0]) || Name.size() > 1) &&
         // ptxas's words, and the printer's.
         !is_contained({"WARP_SZ", "function_name", "inlined_at", ResultName},
                       Name) &&
         !Name.starts_with("$L__") && !Name.starts_with("__local_depot");
}

static void giveValidName(GlobalValue &GV, unsigned &NextSuffix) {
  std::string Stem;
  for (char C : GV.hasName() ? GV.getName() : "__unnamed")
    Stem += isIdentifierLetter(C) ? std::string(1, C) : "_$_";
  if (!isPTXIdentifier(Stem))
    Stem.insert(0, "_$_");
  std::string Name = Stem;
  while (GV.getParent()->getNamedValue(Name))
    Name = Stem + "_" + std::to_string(++NextSuffix);
  GV.setName(Name);
}

static void redirectCallsToKernel(Function &Kernel) {
  auto IsCall = [](const Use &U) {
    auto *Call = dyn_cast<CallBase>(U.getUser());
    return Call && Call->isCallee(&U);
  };
  if (none_of(Kernel.uses(), IsCall))
    return;
  ValueToValueMapTy Map;
  Function *Body = CloneFunction(&Kernel, Map);
  Body->setName(Kernel.getName() + "_$_called");
  Body->setLinkage(GlobalValue::InternalLinkage);
  Body->setCallingConv(CallingConv::C);
  Kernel.replaceUsesWithIf(Body, IsCall);
  for (User *Call : Body->users())
    cast<CallBase>(Call)->setCallingConv(CallingConv::C);
}

void ptxfold::legalizeSymbols(Module &M) {
  for (GlobalAlias &Alias : make_early_inc_range(M.aliases()))
    if (Alias.hasLocalLinkage()) {
      Alias.replaceAllUsesWith(Alias.getAliasee());
      Alias.eraseFromParent();
    }

  for (Function &F : M)
    if (isKernel(F) && !F.isDeclaration())
      redirectCallsToKernel(F);

  unsigned NextSuffix = 0;
  for (GlobalValue &GV : M.global_values()) {
    StringRef Name = GV.getName();
    if (Name.starts_with("llvm.") || Name.starts_with("nvvm."))
      continue;
    if (StringRef Plain = GlobalValue::dropLLVMManglingEscape(Name);
        Plain != Name && !M.getNamedValue(Plain))
      GV.setName(Plain.str());
    if (!isPTXIdentifier(GV.getName()) &&
        (GV.hasLocalLinkage() || !GV.hasName()))
      giveValidName(GV, NextSuffix);
  }
}
