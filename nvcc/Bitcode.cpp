//===- Bitcode.cpp - Making clang's module look like nvcc's ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bitcode.h"
#include "Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace ptxfold;
using namespace ptxfold::nvcc;

/// Reads \p Input, applies \p Edit and writes \p Output.
static Error rewrite(const std::string &Input, const std::string &Output,
                     function_ref<Error(Module &)> Edit) {
  Expected<std::string> Bytes = readFile(Input);
  if (!Bytes)
    return Bytes.takeError();
  LLVMContext Context;
  auto M = parseBitcodeFile(MemoryBufferRef(*Bytes, Input), Context);
  if (!M)
    return M.takeError();
  if (Error Failure = Edit(**M))
    return Failure;
  std::string Result;
  raw_string_ostream Stream(Result);
  WriteBitcodeToFile(**M, Stream, /*ShouldPreserveUseListOrder=*/true);
  return writeFile(Output, Result);
}

static bool isKernel(const GlobalValue &GV) {
  const auto *F = dyn_cast<Function>(&GV);
  return F && F->getCallingConv() == CallingConv::PTX_Kernel;
}

static bool isReserved(const GlobalValue &GV) {
  return GV.getName().starts_with("llvm.") ||
         GV.getSection() == "llvm.metadata";
}

static void internalize(GlobalObject &GO) {
  GO.setLinkage(GlobalValue::InternalLinkage);
  GO.setComdat(nullptr);
}

//===----------------------------------------------------------------------===//
// Before optimization
//===----------------------------------------------------------------------===//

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
    std::string Name = sourceName(F.getName());
    Result.emplace(Name.substr(0, Name.rfind("::operator()")), Captures);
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

/// clang puts a const __device__ table in constant memory, which is small, and
/// slow when the threads of a warp read different elements.
static void moveToGlobalMemory(GlobalVariable &GV) {
  auto *Moved = new GlobalVariable(
      *GV.getParent(), GV.getValueType(), GV.isConstant(), GV.getLinkage(),
      GV.hasInitializer() ? GV.getInitializer() : nullptr, "", &GV,
      GlobalValue::NotThreadLocal, ADDRESS_SPACE_GLOBAL);
  Moved->copyAttributesFrom(&GV);
  Moved->setExternallyInitialized(false);
  Moved->copyMetadata(&GV, 0);
  Moved->takeName(&GV);
  GV.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(Moved, GV.getType()));
  GV.eraseFromParent();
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
    } else if (Space == ADDRESS_SPACE_CONST && !Constants.contains(&GV)) {
      moveToGlobalMemory(GV);
    } else if (GV.hasInitializer() &&
               (Space == ADDRESS_SPACE_CONST || !GV.isConstant()) &&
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

/// clang's header reads a surface with assembly that is not volatile, so LLVM
/// would reuse the result after a write.
static void keepSurfaceReads(Function &F) {
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    auto *Asm = Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
    if (!Asm || !Asm->getAsmString().starts_with("suld."))
      continue;
    Call->setCalledOperand(
        InlineAsm::get(Asm->getFunctionType(), Asm->getAsmString(),
                       Asm->getConstraintString(), /*hasSideEffects=*/true));
    Call->removeFnAttr(Attribute::Memory);
  }
}

/// Lets approximate division use a reciprocal, as nvcc's does.
static void allowReciprocals(Function &F) {
  for (Instruction &I : instructions(F))
    if (I.getOpcode() == Instruction::FDiv && I.getType()->isFloatTy())
      I.setHasAllowReciprocal(true);
}

static Error prepareFunctions(Module &M, const Job &J) {
  for (Function &F : M) {
    if (J.Relocatable)
      if (Error Failure = checkIndirectCalls(F))
        return Failure;
    if (F.isDeclaration())
      continue;
    setAtomicScopes(F);
    keepSurfaceReads(F);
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

Expected<Closures> nvcc::prepareBitcode(const Job &J, const std::string &Path) {
  Closures Found;
  if (Error Failure = rewrite(Path, Path, [&](Module &M) {
        Found = findClosures(M);
        reduceDebugInfo(M, J);
        prepareVariables(M);
        return prepareFunctions(M, J);
      }))
    return Failure;
  return Found;
}

//===----------------------------------------------------------------------===//
// After optimization
//===----------------------------------------------------------------------===//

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
    adopt(*GO, *Theirs.find(Match->second));
    if (isa<GlobalVariable>(GO) && !GO->isDeclaration())
      Matched.push_back(GO);
  }
  appendToCompilerUsed(M, Matched);
  return missingVariables(M, Theirs, Unmatched);
}

Expected<std::string> nvcc::bindBitcode(const Job &J, const Interface &Theirs,
                                        const RegisterLimits &Limits,
                                        const std::string &Input,
                                        const std::string &Output) {
  std::string Missing;
  if (Error Failure = rewrite(Input, Output, [&](Module &M) -> Error {
        if (Error Failure =
                bindSymbols(M, Theirs, J.Relocatable).moveInto(Missing))
          return Failure;
        for (Function &F : M) {
          // llc's flags give the target.
          F.removeFnAttr("target-cpu");
          F.removeFnAttr("target-features");
          if (auto Limit = Limits.find(F.getName().str());
              Limit != Limits.end())
            F.addFnAttr("nvvm.maxnreg", utostr(Limit->second));
        }
        return Error::success();
      }))
    return Failure;
  return Missing;
}
