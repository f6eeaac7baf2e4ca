//===- Prepare.cpp - Giving clang's IR nvcc's meaning ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This runs on the front end's output, before any optimization, and without
// knowledge of nvcc's PTX.
//
//===----------------------------------------------------------------------===//

#include "Bitcode.h"
#include "Editing.h"
#include "Names.h"
#include "Tolerance.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace ptxfold;
using namespace ptxfold::nvcc;

static Closures findClosures(const Module &M) {
  Closures Result;
  SmallPtrSet<const DICompositeType *, 16> Seen;
  for (const Function &F : M) {
    const DISubprogram *Call = F.getSubprogram();
    if (!Call || !Call->getName().starts_with("operator()"))
      continue;
    const auto *Type = dyn_cast_or_null<DICompositeType>(Call->getScope());
    if (!Type || !Type->getName().empty() || !Seen.insert(Type).second)
      continue;
    std::vector<std::string> Captures;
    for (const DINode *Element : Type->getElements())
      if (const auto *Member = dyn_cast<DIDerivedType>(Element))
        Captures.push_back(Member->getName().str());
    Result.emplace(className(F.getName()), Captures);
  }
  return Result;
}

/// The variables that PTXFold's header has annotated with \p Label.
static SmallPtrSet<Value *, 8> annotated(Module &M, StringRef Label) {
  SmallPtrSet<Value *, 8> Result;
  if (GlobalVariable *List = M.getNamedGlobal("llvm.global.annotations"))
    for (Value *Entry : List->getInitializer()->operands()) {
      auto *Fields = cast<Constant>(Entry);
      auto *Text =
          cast<GlobalVariable>(Fields->getOperand(1)->stripPointerCasts());
      auto *Data = dyn_cast<ConstantDataArray>(Text->getInitializer());
      if (Data && Data->getAsCString() == Label)
        Result.insert(Fields->getOperand(0)->stripPointerCasts());
    }
  return Result;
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

static void prepareVariables(Module &M) {
  auto Constants = annotated(M, "ptxfold.constant");
  auto Managed = annotated(M, "ptxfold.managed");
  SmallVector<GlobalValue *> HostVisible;
  for (GlobalVariable &GV : make_early_inc_range(M.globals())) {
    if (isReserved(GV) || GV.hasPrivateLinkage())
      continue;
    if (Managed.contains(&GV))
      markManaged(GV);
    unsigned Space = GV.getAddressSpace();
    if (Space == ADDRESS_SPACE_SHARED) {
      // Programs read shared arrays as float4 and the like. That works under
      // nvcc if dynamic, or if every array's size keeps the next one aligned.
      if (M.getDataLayout().getTypeAllocSize(GV.getValueType()) % 16 == 0)
        GV.setAlignment(std::max(GV.getAlign().valueOrOne(), Align(16)));
    } else if (GV.hasExternalWeakLinkage() &&
               is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"},
                            GV.getName())) {
      // These are empty, but code that is not optimized takes their addresses.
      GV.setInitializer(Constant::getNullValue(GV.getValueType()));
      internalize(GV);
    } else if (GV.isDeclaration()) {
      // A declaration has no annotation, so only nvcc's PTX shows its space.
      continue;
    } else if (Space == ADDRESS_SPACE_CONST && !Constants.contains(&GV)) {
      moveToGlobalMemory(GV);
    } else if ((Space == ADDRESS_SPACE_CONST || !GV.isConstant()) &&
               (!GV.getName().starts_with("_ZZ") || Managed.contains(&GV))) {
      // The host can read and write even a static variable.
      GV.setExternallyInitialized(true);
      HostVisible.push_back(&GV);
    }
  }
  appendToCompilerUsed(M, HostVisible);
}

/// nvcc passes a class with a copy constructor by address, and clang by value.
/// The PTX shows neither side of a call through a pointer to another object.
static Error checkIndirectCalls(const Function &F) {
  auto HasClass = [](const AttributeList &Attributes, Type *Result) {
    return Result->isAggregateType() ||
           Attributes.hasAttrSomewhere(Attribute::ByVal) ||
           Attributes.hasAttrSomewhere(Attribute::StructRet);
  };
  bool Found = !isKernel(F) && HasClass(F.getAttributes(), F.getReturnType()) &&
               F.hasAddressTaken(nullptr, false, true, /*IngoreLLVMUsed=*/true);
  for (const Instruction &I : instructions(F))
    if (const auto *Call = dyn_cast<CallBase>(&I))
      Found |= Call->isIndirectCall() &&
               HasClass(Call->getAttributes(), Call->getType());
  if (!Found)
    return Error::success();
  return createStringError(
      "'" + Twine(sourceName(F.getName())) +
      "' passes a class by value in an indirect call, which may cross objects");
}

/// clang has no syntax for an atomic's scope on NVPTX, so PTXFold's header puts
/// it in the name of the enclosing class.
static void setAtomicScopes(Function &F) {
  StringRef Name = F.getName();
  constexpr StringRef Scopes[] = {"block", "block", "cluster", "device", ""};
  unsigned Scope = 0;
  if (!Name.consume_front("_ZN16__ptxfold_atomicILi") ||
      Name.consumeInteger(10, Scope) || Scope >= std::size(Scopes))
    return;
  for (Instruction &I : instructions(F))
    if (I.isAtomic())
      setAtomicSyncScopeID(
          &I, F.getContext().getOrInsertSyncScopeID(Scopes[Scope]));
}

/// Lets approximate division use a reciprocal, as nvcc's does.
static void allowReciprocals(Function &F) {
  for (Instruction &I : instructions(F))
    if (I.getOpcode() == Instruction::FDiv && I.getType()->isFloatTy())
      I.setHasAllowReciprocal(true);
}

static void defineAsTrap(Function &F) {
  IRBuilder<> Builder(BasicBlock::Create(F.getContext(), "", &F));
  Builder.CreateIntrinsic(Intrinsic::trap, {});
  Builder.CreateUnreachable();
  internalize(F);
}

static void restrictParameters(Function &Kernel) {
  for (Argument &Parameter : Kernel.args())
    if (Parameter.getType()->isPointerTy() && !Parameter.hasByValAttr())
      Parameter.addAttr(Attribute::NoAlias);
}

/// Unrolling keeps more values alive across calls, and a recursion's frames
/// must be no larger than nvcc's.
static void keepRecursionsSmall(Module &M) {
  for (Function *F : findRecursiveFunctions(M))
    if (!F->hasOptNone())
      F->addFnAttr(Attribute::OptimizeForSize);
}

static Error prepareFunctions(Module &M, const Job &J) {
  for (Function &F : M) {
    if (J.Relocatable)
      if (Error Failure = checkIndirectCalls(F))
        return Failure;
    if (F.isDeclaration() && F.getName() == "__cxa_pure_virtual")
      defineAsTrap(F);
    if (F.isDeclaration())
      continue;
    if (J.RestrictParameters && isKernel(F))
      restrictParameters(F);
    setAtomicScopes(F);
    if (J.FastMath && !J.PreciseDivision)
      allowReciprocals(F);
    // Another object has its own copy of an inline function, and nvcc's may
    // take its parameters differently.
    if (!isKernel(F) && (!J.Relocatable || F.hasLinkOnceLinkage()))
      internalize(F);
    else if (isKernel(F) && F.isDiscardableIfUnused())
      F.setLinkage(GlobalValue::WeakODRLinkage);
  }
  return Error::success();
}

/// Drops the debug information that was needed only for the closures.
static void reduceDebugInfo(Module &M, const Job &J) {
  if (J.DebugInfo || !J.ExtendedLambdas)
    return;
  if (!J.LineInfo) {
    StripDebugInfo(M);
    return;
  }
  stripNonLineTableDebugInfo(M);
  // A line table would still mark the PTX as `debug`, which ptxas does not
  // optimize. A unit's kind cannot be changed, so the unit is replaced.
  if (M.debug_compile_units().empty())
    return;
  DICompileUnit *Old = *M.debug_compile_units_begin();
  M.getNamedMetadata("llvm.dbg.cu")->clearOperands();
  DICompileUnit *Unit = DIBuilder(M).createCompileUnit(
      Old->getSourceLanguage(), Old->getFile(), Old->getProducer(),
      Old->isOptimized(), "", 0, "", DICompileUnit::DebugDirectivesOnly);
  for (Function &F : M)
    if (DISubprogram *Subprogram = F.getSubprogram())
      Subprogram->replaceUnit(Unit);
}

Expected<Closures> nvcc::prepareBitcode(const Job &J, const std::string &Input,
                                        const std::string &Output) {
  Closures Found;
  if (Error Failure = rewrite(Input, Output, [&](Module &M) {
        Found = findClosures(M);
        reduceDebugInfo(M, J);
        tolerateUndefinedBehavior(M);
        keepRecursionsSmall(M);
        prepareVariables(M);
        return prepareFunctions(M, J);
      }))
    return Failure;
  return Found;
}
