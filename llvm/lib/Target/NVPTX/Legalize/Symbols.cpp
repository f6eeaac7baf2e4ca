//===- Symbols.cpp - Symbols that PTX cannot have -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Rewrites the names, aliases and calls that PTX does not allow:
//
//   internal @a.b               =>   a_$_b
//   an internal alias           =>   what it stands for
//   an alias of a kernel        =>   a kernel of that name
//   a call to a kernel          =>   a call to a device function with its body
//
// Other modules refer to an external symbol by name, so an invalid name is left
// for checkModule to report.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "Support/Signature.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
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
         // These names are reserved by ptxas or by the printer.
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

static Function *cloneKernel(Function &Kernel) {
  ValueToValueMapTy Map;
  Function *Copy = CloneFunction(&Kernel, Map);
  NamedMDNode *All = Kernel.getParent()->getNamedMetadata("nvvm.annotations");
  for (unsigned I = 0, E = All ? All->getNumOperands() : 0; I != E; ++I) {
    SmallVector<Metadata *> Entry(All->getOperand(I)->operands());
    if (Entry.empty() ||
        mdconst::dyn_extract_or_null<Function>(Entry[0]) != &Kernel)
      continue;
    Entry[0] = ConstantAsMetadata::get(Copy);
    All->addOperand(MDNode::get(Kernel.getContext(), Entry));
  }
  return Copy;
}

/// PTX can alias only device functions. An internal kernel or variable can take
/// its alias's name instead, and a kernel can have a copy for each name.
static void exportUnderAlias(GlobalAlias &Alias) {
  auto *Object =
      dyn_cast<GlobalObject>(Alias.getAliasee()->stripPointerCastsAndAliases());
  auto *F = dyn_cast_or_null<Function>(Object);
  if (F ? !isKernel(*F) || F->isDeclarationForLinker()
        : !isa_and_nonnull<GlobalVariable>(Object) ||
              !Object->hasLocalLinkage())
    return;
  if (!Object->hasLocalLinkage())
    Object = cloneKernel(*F);
  Object->takeName(&Alias);
  Object->setLinkage(Alias.getLinkage());
  Object->setVisibility(Alias.getVisibility());
  Alias.replaceAllUsesWith(
      ConstantExpr::getPointerBitCastOrAddrSpaceCast(Object, Alias.getType()));
  Alias.eraseFromParent();
}

void ptxfold::legalizeSymbols(Module &M) {
  for (GlobalAlias &Alias : make_early_inc_range(M.aliases()))
    if (Alias.hasLocalLinkage()) {
      Alias.replaceAllUsesWith(Alias.getAliasee());
      Alias.eraseFromParent();
    }
  for (GlobalAlias &Alias : make_early_inc_range(M.aliases()))
    exportUnderAlias(Alias);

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
