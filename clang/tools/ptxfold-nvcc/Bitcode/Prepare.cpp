//===- Prepare.cpp - Giving clang's IR nvcc's meaning ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This runs on the front end's output, before any optimization. Memory spaces
// come from the words in nvcc's C, and a kernel's attributes from nvcc's PTX.
//
//===----------------------------------------------------------------------===//

#include "Bitcode/Bitcode.h"
#include "Bitcode/BuiltinVariables.h"
#include "Bitcode/DebugNames.h"
#include "Bitcode/Editing.h"
#include "Bitcode/Images.h"
#include "Bitcode/ScopedAtomics.h"
#include "Bitcode/Tolerance.h"
#include "Bitcode/ToolkitAssembly.h"
#include "Translation/Restrict.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace ptxfold;
using namespace ptxfold::nvcc;

static GlobalVariable &moveToSpace(GlobalVariable &GV, unsigned Space) {
  Type *Ty = GV.getValueType();
  Constant *Value = nullptr;
  if (GV.hasInitializer())
    Value = Space == ADDRESS_SPACE_SHARED ? UndefValue::get(Ty)
                                          : GV.getInitializer();
  auto *Moved =
      new GlobalVariable(*GV.getParent(), Ty, GV.isConstant(), GV.getLinkage(),
                         Value, "", &GV, GlobalValue::NotThreadLocal, Space);
  Moved->copyAttributesFrom(&GV);
  Moved->copyMetadata(&GV, 0);
  Moved->takeName(&GV);
  GV.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(Moved, GV.getType()));
  GV.eraseFromParent();
  return *Moved;
}

static void markManaged(GlobalVariable &GV) {
  LLVMContext &Context = GV.getContext();
  Constant *One = ConstantInt::get(Type::getInt32Ty(Context), 1);
  GV.getParent()
      ->getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(MDNode::get(Context, {ValueAsMetadata::get(&GV),
                                         MDString::get(Context, "managed"),
                                         ValueAsMetadata::get(One)}));
}

/// Returns the variable if the host or nvcc's code may write it.
static GlobalVariable *prepareVariable(GlobalVariable &Old, const Item &Source,
                                       const Symbol *Theirs) {
  unsigned Space = Source.has("__shared__")     ? ADDRESS_SPACE_SHARED
                   : Source.has("__constant__") ? ADDRESS_SPACE_CONST
                                                : ADDRESS_SPACE_GLOBAL;
  GlobalVariable &GV = moveToSpace(Old, Space);
  if (Source.has("__managed__"))
    markManaged(GV);
  if (Source.has("nv_weak_odr") && !GV.isDeclaration() && !GV.hasLocalLinkage())
    GV.setLinkage(GlobalValue::WeakODRLinkage);
  Align Least(Theirs ? Theirs->Alignment : 1);
  // Programs read shared arrays as float4 and the like. That works under nvcc
  // if dynamic, or if every array's size keeps the next one aligned.
  if (Space == ADDRESS_SPACE_SHARED &&
      GV.getDataLayout().getTypeAllocSize(GV.getValueType()) % 16 == 0)
    Least = std::max(Least, Align(16));
  GV.setAlignment(std::max(GV.getAlign().valueOrOne(), Least));

  if (Space == ADDRESS_SPACE_SHARED)
    GV.setConstant(false);
  if (!Theirs || GV.isDeclaration() || Space == ADDRESS_SPACE_SHARED ||
      (Space == ADDRESS_SPACE_GLOBAL && GV.isConstant()))
    return nullptr;
  GV.setExternallyInitialized(true);
  return &GV;
}

static void prepareVariables(Module &M, const DeviceC &C,
                             const Interface &Theirs) {
  SmallVector<GlobalValue *> Writable;
  for (GlobalVariable *GV : to_vector(make_pointer_range(M.globals())))
    if (const Item *Source = C.find(GV->getName()))
      if (GlobalVariable *Moved =
              prepareVariable(*GV, *Source, Theirs.find(GV->getName())))
        Writable.push_back(Moved);
  appendToCompilerUsed(M, Writable);
}

/// The parameters whose own addresses \p Theirs, the kernel \p Name, turns into
/// generic ones. nvcc's C does not say which are `__grid_constant__`.
static std::set<unsigned> findGridConstants(StringRef Name,
                                            const Symbol &Theirs) {
  std::set<unsigned> Found;
  StringMap<unsigned> Pointers;
  SmallVector<StringRef> Words;
  forEachToken(Theirs.Text, [&](StringRef Word) {
    if (Word != ";") {
      if (Word.starts_with("mov.") || Word.starts_with("add.") ||
          Word.starts_with("cvta.param.") || !Words.empty())
        Words.push_back(Word);
      return;
    }
    for (StringRef From : ArrayRef(Words).drop_front(Words.empty() ? 0 : 2)) {
      unsigned Index = Pointers.lookup(From);
      if (!Pointers.contains(From) &&
          !(From.consume_front(Name) && From.consume_front("_param_") &&
            to_integer(From, Index)))
        continue;
      Pointers[Words[1]] = Index;
      if (Words[0].starts_with("cvta"))
        Found.insert(Index);
    }
    Words.clear();
  });
  return Found;
}

static void prepareKernel(Function &F, const Symbol &Theirs, const Job &J) {
  static constexpr std::pair<StringLiteral, StringLiteral> Attributes[] = {
      {".maxntid", "nvvm.maxntid"},
      {".reqntid", "nvvm.reqntid"},
      {".minnctapersm", "nvvm.minctasm"},
      {".maxnreg", "nvvm.maxnreg"},
      {".maxclusterrank", "nvvm.maxclusterrank"},
      {".explicitcluster", "nvvm.cluster_dim"},
      {".reqnctapercluster", "nvvm.cluster_dim"},
      {".blocksareclusters", "nvvm.blocksareclusters"}};
  for (auto [Directive, Attribute] : Attributes)
    if (auto Found = Theirs.Directives.find(Directive.str());
        Found != Theirs.Directives.end())
      F.addFnAttr(Attribute, Found->second.empty() ? "0" : Found->second);

  std::set<unsigned> GridConstants = findGridConstants(F.getName(), Theirs);
  for (Argument &Parameter : F.args())
    if (!Parameter.hasByValAttr()) {
      if (J.RestrictParameters && Parameter.getType()->isPointerTy())
        Parameter.addAttr(Attribute::NoAlias);
    } else if (GridConstants.count(Parameter.getArgNo())) {
      Parameter.addAttr(Attribute::get(F.getContext(), "nvvm.grid_constant"));
    }
}

/// Lets approximate division use a reciprocal, as nvcc's does.
static void allowReciprocals(Function &F) {
  for (Instruction &I : instructions(F))
    if (I.getOpcode() == Instruction::FDiv && I.getType()->isFloatTy())
      I.setHasAllowReciprocal(true);
}

/// A packed class may have an IR type that is not packed. The parameter would
/// then get that type's alignment.
static void keepPacked(Argument &Parameter) {
  const DataLayout &DL = Parameter.getParent()->getDataLayout();
  Type *Ty = Parameter.getParamByValType();
  Align Given = Parameter.getParamAlign().valueOrOne();
  if (!Ty || Given >= DL.getABITypeAlign(Ty))
    return;
  LLVMContext &Context = Parameter.getContext();
  Parameter.addAttr(Attribute::getWithByValType(
      Context, StructType::get(Context, ArrayRef(Ty), /*isPacked=*/true)));
}

static void prepareFunction(Function &F, const Item *Source,
                            const Symbol *Theirs, const Job &J) {
  if (Source && Source->has("__global__"))
    F.setCallingConv(CallingConv::PTX_Kernel);
  if (F.isDeclaration())
    return;
  if (J.FastMath && !J.PreciseDivision)
    allowReciprocals(F);
  if (isKernel(F) && Theirs) {
    // The optimizer learns the most about an exact definition.
    F.setLinkage(GlobalValue::ExternalLinkage);
    for_each(F.args(), keepPacked);
    prepareKernel(F, *Theirs, J);
  } else if (!Theirs || Theirs->Linkage == Symbol::Internal) {
    F.setLinkage(GlobalValue::InternalLinkage);
  } else if (Source && Source->has("nv_linkonce_odr")) {
    // An inline function has one address in the whole program.
    F.setLinkage(F.hasAddressTaken() ? GlobalValue::LinkOnceODRLinkage
                                     : GlobalValue::InternalLinkage);
  }
}

/// Unrolling keeps more values alive across calls, and a recursion's frames
/// must be no larger than nvcc's.
static void keepRecursionsSmall(Module &M) {
  for (Function *F : findRecursiveFunctions(M))
    if (!F->hasOptNone())
      F->addFnAttr(Attribute::OptimizeForSize);
}

Error nvcc::prepareBitcode(const Job &J, const DeviceC &C,
                           const Interface &Theirs, const std::string &Input,
                           const std::string &Output) {
  return rewrite(Input, Output, [&](Module &M) {
    M.setModuleFlag(Module::Override, "nvvm-reflect-ftz", J.FlushDenormals);
    removeFromUsedLists(M, [](Constant *) { return true; });
    for (GlobalValue &GV : M.global_values())
      GV.removeDeadConstantUsers();
    if (J.DebugInfo)
      restoreSourceNames(M);
    tolerateUndefinedBehavior(M);
    markRestrictedLocals(M);
    defineBuiltinVariables(M);
    defineImageFunctions(M);
    defineScopedAtomics(M);
    translateToolkitAssembly(M);
    prepareVariables(M, C, Theirs);
    for (Function &F : M)
      prepareFunction(F, C.find(F.getName()), Theirs.find(F.getName()), J);
    keepRecursionsSmall(M);
    return Error::success();
  });
}
