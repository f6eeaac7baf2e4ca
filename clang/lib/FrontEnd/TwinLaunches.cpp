//===- TwinLaunches.cpp - Lets the host code launch merged twins ----------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TwinLaunches.h"
#include "PTXFold/Twins.h"
#include "Toolkit/Fatbin.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace llvm::twins;

static constexpr StringLiteral LauncherName = "__ptxfold_launch_twin";

/// The symbols that look like twins, and that every architecture defines. PTX
/// may be compressed, but clang makes machine code of all that it includes.
static StringSet<> twinsIn(StringRef Fatbin) {
  // Only fatbinary's own output is read, which states its size.
  constexpr size_t HeaderSize = 16;
  if (Fatbin.size() < HeaderSize ||
      support::endian::read64le(Fatbin.data() + 8) !=
          Fatbin.size() - HeaderSize)
    return {};
  std::optional<StringSet<>> Common;
  for (auto [Kind, Bytes] : ptxfold::imagesOf(Fatbin.data())) {
    if (Kind != ptxfold::MachineCode)
      continue;
    auto Cubin = expectedToOptional(
        object::ObjectFile::createELFObjectFile({Bytes, "cubin"}));
    if (!Cubin)
      return {};
    StringSet<> Found;
    for (const object::SectionRef &Section : (*Cubin)->sections())
      if (StringRef Name = expectedToOptional(Section.getName()).value_or("");
          Name.consume_front(".text.") && Name.contains(TwinMarker) &&
          (!Common || Common->contains(Name)))
        Found.insert(Name);
    Common = std::move(Found);
  }
  return Common.value_or(StringSet<>());
}

static CallInst *findCall(Function &Stub, StringRef Prefix) {
  for (Instruction &I : instructions(Stub))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Call->getCalledOperand()->getName().starts_with(Prefix))
      return Call;
  return nullptr;
}

static Constant *keyOf(Function &Stub, const TwinKind &Kind) {
  IRBuilder<> Folder(Stub.getContext());
  return cast<Constant>(
      Folder.CreatePtrAdd(&Stub, Folder.getInt64(Kind.keyOffset())));
}

/// Makes \p Stub return before its launch if \p Launcher has made one. Returns
/// false if the stub is not of the kind that clang writes for CUDA 9.2 and
/// later.
static bool offerLaunch(Function &Stub, const TwinKind &Kind,
                        Function &Launcher) {
  CallInst *Pop = findCall(Stub, "__cudaPopCallConfiguration");
  CallInst *Launch = findCall(Stub, "cudaLaunchKernel");
  auto *End = Launch ? dyn_cast<BranchInst>(Launch->getNextNode()) : nullptr;
  if (!Pop || !End || End->isConditional())
    return false;
  Value *Arguments = Launch->getArgOperand(Launch->arg_size() - 3);
  unsigned Count = count_if(Arguments->users(), IsaPred<GetElementPtrInst>);

  BasicBlock *Head = Launch->getParent();
  BasicBlock *Original = Head->splitBasicBlock(Launch);
  Head->getTerminator()->eraseFromParent();
  IRBuilder<> Builder(Head);
  Builder.SetCurrentDebugLocation(Launch->getDebugLoc());
  if (DISubprogram *Source = Stub.getSubprogram();
      Source && !Launch->getDebugLoc())
    Builder.SetCurrentDebugLocation(
        DILocation::get(Stub.getContext(), 0, 0, Source));
  Type *Words = ArrayType::get(Builder.getInt64Ty(), MaxTwinGPUs);
  SmallVector<Value *> Operands = {
      new GlobalVariable(*Stub.getParent(), Words, /*isConstant=*/false,
                         GlobalValue::InternalLinkage,
                         Constant::getNullValue(Words), "__ptxfold_gpus"),
      &Stub,
      keyOf(Stub, Kind),
      Builder.getInt32(Kind.Copies),
      Builder.getInt32(Kind.Waves),
      Arguments,
      Builder.getInt32(Count)};
  append_range(Operands, Pop->args());
  Builder.CreateCondBr(Builder.CreateCall(&Launcher, Operands),
                       End->getSuccessor(0), Original);
  return true;
}

namespace {
struct AddLaunches : PassInfoMixin<AddLaunches> {
  explicit AddLaunches(StringSet<> Twins) : Twins(std::move(Twins)) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) const;
  static bool isRequired() { return true; }

  StringSet<> Twins;
};
} // namespace

PreservedAnalyses AddLaunches::run(Module &M, ModuleAnalysisManager &) const {
  Function *All = M.getFunction("__cuda_register_globals");
  auto Launcher = find_if(
      M, [](const Function &F) { return F.getName().contains(LauncherName); });
  if (!All || Launcher == M.end())
    return PreservedAnalyses::all();
  // Each entry gives the binary, the stub and the kernel's name.
  MapVector<StringRef, CallInst *> Entries;
  for (Instruction &I : instructions(*All))
    if (auto *Entry = dyn_cast<CallInst>(&I);
        Entry &&
        Entry->getCalledOperand()->getName() == "__cudaRegisterFunction")
      if (StringRef Name; getConstantStringInfo(Entry->getArgOperand(2), Name))
        Entries[Name] = Entry;

  for (auto [Kernel, Entry] : Entries) {
    const TwinKind *Kind = findTwin(Kernel, [&](StringRef Name) {
      return Twins.contains(Name) && !Entries.contains(Name);
    });
    auto *Stub = dyn_cast<Function>(Entry->getArgOperand(1));
    if (!Kind || !Stub || !offerLaunch(*Stub, *Kind, *Launcher))
      continue;
    IRBuilder<> Builder(Entry->getNextNode());
    Instruction *Second = Builder.Insert(Entry->clone());
    Value *Name = Builder.CreateGlobalString(twinName(Kernel, *Kind));
    Second->setOperand(1, keyOf(*Stub, *Kind));
    Second->setOperand(2, Name);
    Second->setOperand(3, Name);
  }
  return PreservedAnalyses::none();
}

namespace {
/// Sees the launcher's definition before clang's code generator does.
struct EmitLauncher : clang::ASTConsumer {
  bool HandleTopLevelDecl(clang::DeclGroupRef Group) override {
    for (clang::Decl *Declared : Group)
      if (auto *F = dyn_cast<clang::FunctionDecl>(Declared);
          F && F->getIdentifier() && F->getName() == LauncherName)
        F->addAttr(clang::UsedAttr::CreateImplicit(F->getASTContext()));
    return true;
  }
};
} // namespace

std::unique_ptr<clang::ASTConsumer>
ptxfold::launchTwins(clang::CompilerInstance &Compiler) {
  clang::CodeGenOptions &Options = Compiler.getCodeGenOpts();
  // clang reports a file that it needs and cannot read.
  auto Fatbin = Compiler.getVirtualFileSystem().getBufferForFile(
      Options.CudaGpuBinaryFileName);
  StringSet<> Twins = Fatbin ? twinsIn((*Fatbin)->getBuffer()) : StringSet<>();
  if (Twins.empty())
    return std::make_unique<clang::ASTConsumer>();
  Options.PassBuilderCallbacks.emplace_back([Twins](PassBuilder &Builder) {
    Builder.registerPipelineStartEPCallback(
        [Twins](ModulePassManager &Passes, OptimizationLevel) {
          Passes.addPass(AddLaunches(Twins));
        });
  });
  return std::make_unique<EmitLauncher>();
}
