//===- codegen.cpp - The back end as a program of its own -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxfold-codegen reads IR from its standard input, and writes PTX to its
// standard output. It takes llc's code generation options.
//
// The Python package runs it for every kernel. As a separate process it cannot
// clash with a front end's own LLVM, and its failures do not end the user's
// program. It links LLVM statically, so it starts quickly and needs no libLLVM.
//
//===----------------------------------------------------------------------===//

#include "NewerIR.h"
#include "Registration.h"
#include "Support/SubtargetDesc.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"

using namespace llvm;
using namespace llvm::ptxfold;

static codegen::RegisterCodeGenFlags CodeGenFlags;

static cl::opt<char> OptLevel("O", cl::Prefix, cl::init('3'),
                              cl::desc("Optimization level: -O0 to -O3"));

static cl::opt<bool>
    InlineAll("inline-all",
              cl::desc("Inline every function that is not noinline"));

static cl::list<std::string> KnownFlags(
    "set-if-known", cl::CommaSeparated,
    cl::desc("Set these boolean options, and ignore names that are unknown"));

[[noreturn]] static void fail(const Twine &Message) {
  errs() << "error: " << Message << '\n';
  std::exit(1);
}

template <typename T> static T orFail(Expected<T> Result) {
  if (!Result)
    fail(toString(Result.takeError()));
  return std::move(*Result);
}

static void initializeLLVM() {
  takeOverTargets(LLVMInitializeNVPTXTarget);
  PassRegistry &Registry = *PassRegistry::getPassRegistry();
  initializeCore(Registry);
  initializeCodeGen(Registry);
  initializeScalarOpts(Registry);
  initializeTransformUtils(Registry);
  initializeVectorization(Registry);
}

static void setFlag(StringRef Name) {
  if (cl::Option *Flag = cl::getRegisteredOptions().lookup(Name))
    if (Flag->addOccurrence(/*pos=*/0, Name, "true"))
      std::exit(1);
}

static std::unique_ptr<Module> readModule(LLVMContext &Context) {
  std::unique_ptr<MemoryBuffer> Input =
      orFail(errorOrToExpected(MemoryBuffer::getSTDIN()));
  std::unique_ptr<Module> M = orFail(parseNewerIR(*Input, Context));
  std::string Faults;
  raw_string_ostream Stream(Faults);
  if (verifyModule(*M, &Stream))
    fail("invalid IR: " + StringRef(Faults).rtrim());
  if (M->getTargetTriple().empty())
    M->setTargetTriple(Triple("nvptx64-nvidia-cuda"));
  if (!M->getTargetTriple().isNVPTX())
    fail("the IR is for " + M->getTargetTriple().str() + ", not for NVPTX");
  return M;
}

/// Triton asks for PTX 8.6 even on GPUs that need a later version. LLVM would
/// refuse that, so the GPU's first version is used.
static std::string featuresFor(const Target &T, const Triple &TT) {
  std::unique_ptr<MCSubtargetInfo> Plain(T.createMCSubtargetInfo(TT, "", ""));
  if (!Plain->isCPUStringValid(codegen::getCPUStr()))
    fail("unknown GPU '" + codegen::getCPUStr() + "'");
  std::unique_ptr<MCSubtargetInfo> Asked(T.createMCSubtargetInfo(
      TT, codegen::getCPUStr(), codegen::getFeaturesStr()));
  SubtargetFeatures Features(codegen::getFeaturesStr());
  Features.AddFeature(
      "ptx" + std::to_string(orFail(SubtargetDesc::describedBy(*Asked)).PTX));
  return Features.getString();
}

static std::unique_ptr<TargetMachine> createMachine(const Module &M) {
  // The front end has computed sizes and offsets with its own layout.
  constexpr unsigned SharedSpace = NVPTXAS::ADDRESS_SPACE_SHARED;
  if (M.getDataLayout().getPointerSizeInBits(SharedSpace) == 32)
    setFlag("nvptx-short-ptr");

  std::optional<CodeGenOptLevel> Level = CodeGenOpt::parseLevel(OptLevel);
  if (!Level)
    fail("the optimization level must be 0, 1, 2 or 3");
  const Triple &TT = M.getTargetTriple();
  TargetOptions Options = codegen::InitTargetOptionsFromCodeGenFlags(TT);
  Options.MCOptions.AsmVerbose = true;
  Options.MCOptions.MCUseDwarfDirectory =
      MCTargetOptions::DefaultDwarfDirectory;
  std::string Failure;
  const Target &T = *TargetRegistry::lookupTarget(TT, Failure);
  return std::unique_ptr<TargetMachine>(
      T.createTargetMachine(TT, codegen::getCPUStr(), featuresFor(T, TT),
                            Options, std::nullopt, std::nullopt, *Level));
}

/// Another width for a pointer would change what the IR computes. Old layouts
/// do not list the last two spaces.
static void setLayout(Module &M, const DataLayout &Ours) {
  using namespace NVPTXAS;
  const DataLayout &Given = M.getDataLayout();
  // -nvptx-short-ptr overrides a layout without short pointers, as in llc.
  bool IsShortened = Given.getPointerSizeInBits(ADDRESS_SPACE_SHARED) == 64 &&
                     Ours.getPointerSizeInBits() == 64 &&
                     Ours.getPointerSizeInBits(ADDRESS_SPACE_SHARED) == 32;
  for (unsigned Space :
       {ADDRESS_SPACE_GENERIC, ADDRESS_SPACE_GLOBAL, ADDRESS_SPACE_SHARED,
        ADDRESS_SPACE_CONST, ADDRESS_SPACE_LOCAL, ADDRESS_SPACE_TENSOR,
        ADDRESS_SPACE_SHARED_CLUSTER}) {
    unsigned Bits = Given.getPointerSizeInBits(Space);
    bool IsStated = Space < ADDRESS_SPACE_TENSOR
                        ? !Given.isDefault() && !IsShortened
                        : Bits != Given.getPointerSizeInBits();
    if (IsStated && Bits != Ours.getPointerSizeInBits(Space))
      fail("the data layout has " + Twine(Bits) +
           "-bit pointers in address space " + Twine(Space) +
           ", where PTXFold's have " + Twine(Ours.getPointerSizeInBits(Space)) +
           " bits");
  }
  M.setDataLayout(Ours);
}

static void inlineCalls(Module &M) {
  for (Function &F : M)
    if (!F.isDeclaration() && !F.hasFnAttribute(Attribute::NoInline))
      F.addFnAttr(Attribute::AlwaysInline);
  legacy::PassManager Passes;
  Passes.add(createAlwaysInlinerLegacyPass());
  Passes.run(M);
}

int main(int Count, char **Words) {
  install_fatal_error_handler(
      [](void *, const char *Reason, bool) { fail(Reason); });
  initializeLLVM();
  cl::ParseCommandLineOptions(Count, Words, "PTXFold's code generator\n");
  for (const std::string &Name : KnownFlags)
    setFlag(Name);

  LLVMContext Context;
  std::unique_ptr<Module> M = readModule(Context);
  std::unique_ptr<TargetMachine> Machine = createMachine(*M);
  setLayout(*M, Machine->createDataLayout());
  codegen::setFunctionAttributes(Machine->getTargetCPU(),
                                 Machine->getTargetFeatureString(), *M);
  if (InlineAll)
    inlineCalls(*M);

  SmallString<0> PTX;
  raw_svector_ostream Stream(PTX);
  legacy::PassManager Passes;
  Passes.add(new TargetLibraryInfoWrapperPass(M->getTargetTriple()));
  if (Machine->addPassesToEmitFile(Passes, Stream, /*DwoOut=*/nullptr,
                                   CodeGenFileType::AssemblyFile))
    fail("cannot write PTX with these options");
  Passes.run(*M);
  if (Context.getDiagHandlerPtr()->HasErrors)
    return 1;
  outs() << PTX;
  // This leaves out the destructors of the module and the passes.
  std::exit(0);
}
