//===- Subjects.cpp - Functions of tests, as programs ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Subjects.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

/// The arena is divided into regions, which no index is likely to cross. Each
/// pointer argument may have one of its own.
static constexpr uint64_t RegionBytes = uint64_t(1) << 40;
static constexpr uint64_t ResultRegion = 17 * RegionBytes;
static constexpr uint64_t UnknownRegion = 18 * RegionBytes;
static constexpr uint64_t ArgumentRegions = 20 * RegionBytes;

static bool isKernel(const Function &F) {
  return F.getCallingConv() == CallingConv::PTX_Kernel;
}

bool generate::isLibraryFunction(const Function &F) {
  return F.getName().starts_with("__nv_") ||
         F.getName().starts_with("__internal_");
}

/// \p Root is null unless \p All is of that function.
static AttributeList withoutPromises(LLVMContext &Context, AttributeList All,
                                     const Function *Root) {
  auto IsKept = [&](Attribute A, unsigned Index) {
    if (A.isStringAttribute())
      return Index == AttributeList::FunctionIndex &&
             A.getKindAsString().starts_with("nvvm.");
    bool IsByVal = All.hasAttributeAtIndex(Index, Attribute::ByVal);
    return is_contained({Attribute::ByVal, Attribute::NoInline,
                         Attribute::AlwaysInline, Attribute::Convergent,
                         Attribute::SExt, Attribute::ZExt},
                        A.getKindAsEnum()) ||
           (A.hasAttribute(Attribute::Alignment) &&
            (IsByVal || (Root && isKernel(*Root)))) ||
           (A.hasAttribute(Attribute::NoAlias) && Root);
  };
  AttributeList Kept;
  for (unsigned Index : All.indexes())
    for (Attribute A : All.getAttributes(Index))
      if (IsKept(A, Index))
        Kept = Kept.addAttributeAtIndex(Context, Index, A);
  return Kept;
}

/// chooseInputs keeps the promises of the root's own parameters.
static void dropPromises(Function &F, const Function &Root) {
  LLVMContext &Context = F.getContext();
  F.setAttributes(
      withoutPromises(Context, F.getAttributes(), &F == &Root ? &F : nullptr));
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (I.isLifetimeStartOrEnd() || isa<NoAliasScopeDeclInst>(I) ||
        (isa<AssumeInst>(I) && Call->hasOperandBundles())) {
      I.eraseFromParent();
      continue;
    }
    I.dropUnknownNonDebugMetadata(
        {LLVMContext::MD_loop, LLVMContext::MD_invariant_load,
         isa<LoadInst>(I) ? LLVMContext::MD_range : LLVMContext::MD_loop});
    // Memory holds random bytes, whose sums overflow.
    if (isa<BinaryOperator>(I) && any_of(I.operand_values(), IsaPred<LoadInst>))
      I.dropPoisonGeneratingFlags();
    if (isa<FPMathOperator>(I))
      I.copyFastMathFlags(FastMathFlags());
    if (Call && !isa<IntrinsicInst>(Call) && !Call->isInlineAsm())
      Call->setAttributes(withoutPromises(Context, Call->getAttributes(),
                                          /*Root=*/nullptr));
  }
}

static void deleteAllBut(Function &Root) {
  Module &M = *Root.getParent();
  for (bool Changed = true; std::exchange(Changed, false);)
    for (GlobalValue *GV : to_vector(make_pointer_range(M.global_values()))) {
      GV->removeDeadConstantUsers();
      if (GV != &Root && GV->use_empty()) {
        GV->eraseFromParent();
        Changed = true;
      }
    }
}

Error generate::readSubjects(StringRef File, std::vector<Subject> &Subjects) {
  Triple Target("nvptx64-nvidia-cuda");
  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(
      File, Problem, Context,
      ParserCallbacks([&](StringRef, StringRef Layout) -> std::string {
        return Layout.empty() ? Target.computeDataLayout() : Layout.str();
      }));
  std::string Complaint;
  raw_string_ostream OS(Complaint);
  if (!M)
    Problem.print(nullptr, OS, /*ShowColors=*/false, /*ShowKindLabel=*/false);
  else if (verifyModule(*M, &OS))
    Complaint.insert(0, (File + ": ").str());
  if (!Complaint.empty())
    return createStringError(StringRef(Complaint).rtrim());
  if (M->getDataLayout().getPointerSizeInBits() != 64 ||
      M->getTargetTriple().isArch32Bit())
    return Error::success();

  M->setTargetTriple(Target);
  M->setModuleIdentifier("");
  M->setSourceFileName("");
  StripDebugInfo(*M);
  while (!M->named_metadata_empty())
    M->eraseNamedMetadata(&*M->named_metadata_begin());
  for (GlobalVariable &GV : M->globals())
    if (!GV.getAlign() && GV.getValueType()->isSized())
      GV.setAlignment(M->getDataLayout().getPreferredAlign(&GV));
  for (const Function &F : M->getFunctionDefs()) {
    if (isLibraryFunction(F) || !F.hasName() || F.hasLocalLinkage())
      continue;
    std::unique_ptr<Module> Part = CloneModule(*M);
    Function &Root = *Part->getFunction(F.getName());
    deleteAllBut(Root);
    for (Function &Reached : Part->getFunctionDefs())
      dropPromises(Reached, Root);
    Subjects.push_back({File.str(), F.getName().str(), ""});
    raw_string_ostream(Subjects.back().Text) << *Part;
  }
  return Error::success();
}

static Constant *globalAddress(IRBuilderBase &B, uint64_t Address) {
  return ConstantExpr::getIntToPtr(B.getInt64(Address),
                                   B.getPtrTy(GlobalSpace));
}

void generate::observe(IRBuilderBase &B, Value *V, unsigned Slot) {
  Type *Ty = V->getType();
  if (Ty->isIntOrIntVectorTy() && Ty->getScalarSizeInBits() % 8)
    V = B.CreateZExt(V, Ty->getWithNewBitWidth(PowerOf2Ceil(
                            std::max(Ty->getScalarSizeInBits(), 8U))));
  Value *Thread = B.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_tid_x, {});
  B.CreateAlignedStore(
      V,
      B.CreateGEP(ArrayType::get(B.getInt8Ty(), 1 << 10),
                  globalAddress(B, ResultRegion + (uint64_t(Slot) << 20)),
                  Thread),
      Align(16));
}

Value *generate::loadUnknown(IRBuilderBase &B, Type *Ty, Random &R) {
  return B.CreateLoad(Ty, globalAddress(B, UnknownRegion + 64 * R.below(256)));
}

/// A shared array that starts with what \p Source points to.
static Value *copyToShared(IRBuilderBase &B, Value *Source) {
  constexpr unsigned Bytes = 512;
  Type *Ty = ArrayType::get(B.getInt8Ty(), Bytes);
  auto *Array = new GlobalVariable(
      *B.GetInsertBlock()->getModule(), Ty, /*isConstant=*/false,
      GlobalValue::InternalLinkage, UndefValue::get(Ty), "lent", nullptr,
      GlobalValue::NotThreadLocal, SharedSpace);
  Array->setAlignment(Align(16));
  B.CreateMemCpy(Array, Align(16), Source, Align(16), Bytes);
  return Array;
}

/// Tests often read shared memory that nothing has written.
static void fillSharedMemory(Function &Kernel) {
  IRBuilder<> B(&*Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (GlobalVariable &GV : Kernel.getParent()->globals())
    if (GV.getAddressSpace() == SharedSpace && GV.getValueType()->isSized())
      B.CreateMemCpy(
          &GV, GV.getAlign(), globalAddress(B, UnknownRegion), Align(16),
          isDynamicShared(GV)
              ? DynamicSharedBytes
              : Kernel.getDataLayout().getTypeAllocSize(GV.getValueType()));
}

void generate::addKernel(Function &F, Random &R) {
  Module &M = *F.getParent();
  if (GlobalValue *Taken = M.getNamedValue(Settings::KernelName))
    Taken->setName("subject");
  if (isKernel(F)) {
    F.setName(Settings::KernelName);
    F.setLinkage(GlobalValue::ExternalLinkage);
    if (R.chance(50))
      fillSharedMemory(F);
    return;
  }
  IRBuilder<> B(M.getContext());
  SmallVector<Type *> Types(F.getFunctionType()->params());
  replace(Types, cast<Type>(B.getPtrTy(SharedSpace)), cast<Type>(B.getPtrTy()));
  Function *Kernel =
      Function::Create(FunctionType::get(B.getVoidTy(), Types, false),
                       GlobalValue::ExternalLinkage, Settings::KernelName, M);
  Kernel->setCallingConv(CallingConv::PTX_Kernel);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Kernel));
  SmallVector<Value *> Arguments;
  for (auto [Given, Taken] : zip(Kernel->args(), F.args())) {
    Type *Ty = Taken.getType();
    bool IsShared =
        Ty != Given.getType() || (Ty == B.getPtrTy() && R.chance(20));
    Arguments.push_back(
        IsShared ? B.CreateAddrSpaceCast(copyToShared(B, &Given), Ty) : &Given);
  }
  CallInst *Call = B.CreateCall(&F, Arguments);
  Call->setCallingConv(F.getCallingConv());
  Call->setAttributes(F.getAttributes().removeFnAttributes(M.getContext()));
  if (!Call->getType()->isVoidTy())
    observe(B, Call, /*Slot=*/0);
  B.CreateRetVoid();
  if (R.chance(50))
    fillSharedMemory(*Kernel);
}

/// The integers that the code of \p M has as operands.
static SmallVector<APInt> findNumbers(const Module &M) {
  SmallVector<APInt> Numbers = {APInt()};
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      for (const Value *Operand : I.operand_values())
        if (const auto *Number = dyn_cast<ConstantInt>(Operand))
          Numbers.push_back(Number->getValue());
  return Numbers;
}

static APInt chooseScalar(Type *Ty, ArrayRef<APInt> Numbers, bool IsTame,
                          Random &R) {
  unsigned Width = Ty->getPrimitiveSizeInBits();
  if (Ty->isFloatingPointTy() && R.chance(80))
    return cast<ConstantFP>(ConstantFP::get(Ty, double(R.between(-99, 99)) / 7))
        ->getValue()
        .bitcastToAPInt();
  if (IsTame || R.chance(40))
    return wrapped(Width, R.between(0, R.pick({3, 9, 70})));
  if (R.chance(40))
    return R.pickFrom(Numbers).sextOrTrunc(Width) +
           wrapped(Width, R.between(-1, 1));
  return R.interestingBits(Width);
}

void generate::chooseInputs(Module &M, Settings &S, Random &R) {
  Function &Kernel = *M.getFunction(Settings::KernelName);
  S.Block = {R.pick({1U, 1U, 1U, 2U, 4U, 32U}), 1, 1};
  S.takeRequiredBlock(Kernel);
  S.Grid = {3, 2, 2};
  S.BlockIndex = {uint32_t(R.below(3)), uint32_t(R.below(2)), 0};
  S.attachTo(Kernel);

  SmallVector<APInt> Numbers = findNumbers(M);
  // Small numbers end most loops, and keep most indices in bounds.
  bool IsTame = R.chance(30), MayOverlap = R.chance(25);
  MayOverlap &= !M.getFunction("__ptxfold_restrict");
  for (const Function &F : M.getFunctionDefs())
    MayOverlap &= &F == &Kernel ||
                  !F.getAttributes().hasAttrSomewhere(Attribute::NoAlias);
  for (Argument &A : Kernel.args()) {
    Type *Ty = A.hasByValAttr() ? A.getParamByValType() : A.getType();
    if (Ty->isPointerTy()) {
      bool IsApart = !MayOverlap || A.hasNoAliasAttr();
      uint64_t Offset = alignTo(R.below(8) * R.pick({4, 16, 16, 16}),
                                A.getParamAlign().valueOrOne());
      setArgumentBytes(
          A, APInt(64, ArgumentRegions + Offset +
                           (IsApart ? (A.getArgNo() + 1) * RegionBytes : 0)));
    } else if (Ty->isIntegerTy() || Ty->isFloatingPointTy()) {
      setArgumentBytes(A, chooseScalar(Ty, Numbers, IsTame, R));
    } else if (uint64_t Width = M.getDataLayout().getTypeSizeInBits(Ty)) {
      setArgumentBytes(A, R.bits(Width));
    }
  }
}
