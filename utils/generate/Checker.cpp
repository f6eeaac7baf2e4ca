//===- Checker.cpp - Compile a program, run it and compare ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Compiles as llc does, and then launches the kernel with only the memory that
// the oracle touched.
//
//===----------------------------------------------------------------------===//

#include "Checker.h"
#include "BadShapes.h"
#include "Interpreter/Interpreter.h"
#include "PTXFold/Twins.h"
#include "Support/ChangeRemarks.h"
#include "TwinChecker.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Verifier.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace ::ptxfold;
using namespace ::ptxfold::generate;

namespace {

struct DiagnosticCollector : DiagnosticHandler {
  std::string &Errors;
  std::map<std::string, unsigned> *Remarks;
  StringSet<> *Fired;

  DiagnosticCollector(std::string &Errors,
                      std::map<std::string, unsigned> *Remarks,
                      StringSet<> *Fired)
      : Errors(Errors), Remarks(Remarks), Fired(Fired) {}

  bool isAnyRemarkEnabled() const override { return Remarks; }
  bool isAnalysisRemarkEnabled(StringRef Pass) const override {
    return Fired && Pass == llvm::ptxfold::ChangeRemarkKind;
  }
  bool isPassedOptRemarkEnabled(StringRef Pass) const override {
    return Remarks && Pass.starts_with("ptxfold");
  }
  bool isMissedOptRemarkEnabled(StringRef Pass) const override {
    return isPassedOptRemarkEnabled(Pass);
  }

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (Info.getSeverity() == DS_Error) {
      raw_string_ostream OS(Errors);
      DiagnosticPrinterRawOStream Printer(OS);
      Info.print(Printer);
    } else if (const auto *Remark =
                   dyn_cast<DiagnosticInfoOptimizationBase>(&Info)) {
      if (isPassedOptRemarkEnabled(Remark->getPassName()))
        count(*Remark);
      else if (isAnalysisRemarkEnabled(Remark->getPassName()))
        Fired->insert(Remark->getRemarkName());
    }
    return true;
  }

  void count(const DiagnosticInfoOptimizationBase &Remark) {
    std::string Kind = Remark.isPassed() ? "passed " : "missed ";
    ++(*Remarks)[Kind + Remark.getRemarkName().str()];
    for (const auto &Argument : Remark.getArgs())
      if (Argument.Key == "Rule" && Argument.Val != Remark.getRemarkName())
        ++(*Remarks)[Kind + Argument.Val];
  }
};

} // namespace

/// Does nothing where the back end in use has no such option.
static void setOption(StringRef Name, StringRef Value) {
  if (cl::Option *Option = cl::getRegisteredOptions().lookup(Name)) {
    Option->reset();
    Option->addOccurrence(0, Name, Value);
  }
}

TargetMachine &Checker::machineFor(const llvm::Module &M, const Settings &S) {
  setOption("nvptx-short-ptr", hasShortPointers(M) ? "true" : "false");
  setOption("ptxfold-symbol-base", S.SymbolInRegister ? "register" : "symbol");
  const Triple &TT = M.getTargetTriple();
  std::unique_ptr<TargetMachine> &Machine = Machines[TT.str() + S.llcFlags(M)];
  if (!Machine) {
    std::string Unused;
    Machine.reset(TargetRegistry::lookupTarget(TT, Unused)
                      ->createTargetMachine(TT, S.CPU, "", TargetOptions(),
                                            std::nullopt, std::nullopt,
                                            *CodeGenOpt::getLevel(S.OptLevel)));
  }
  return *Machine;
}

static Error runPasses(StringRef Pipeline, llvm::Module &M,
                       TargetMachine &Machine) {
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Calls;
  ModuleAnalysisManager Modules;
  PassBuilder PB(&Machine);
  PB.registerModuleAnalyses(Modules);
  PB.registerCGSCCAnalyses(Calls);
  PB.registerFunctionAnalyses(Functions);
  PB.registerLoopAnalyses(Loops);
  PB.crossRegisterProxies(Loops, Functions, Calls, Modules);
  ModulePassManager Passes;
  if (Error E = PB.parsePassPipeline(Passes, Pipeline))
    return E;
  Passes.run(M, Modules);
  return Error::success();
}

/// The optional passes that PTXFold adds to the middle end, in their order.
/// Some run InstCombine, so the safeguards come first, as they do there.
static constexpr StringLiteral OwnPipeline =
    "ptxfold-unify-shared,function(ptxfold-hide-strays,ptxfold-avoid-folds),"
    "ptxfold-returned-pointers,ptxfold-math-calls,ptxfold-local-tables,"
    "function(ptxfold-restrict-scopes,ptxfold-neighbors,"
    "ptxfold-signed-indices),ptxfold-inline-borrowers,"
    "function(ptxfold-assumed-spaces,ptxfold-promote-arrays,"
    "ptxfold-prepare-loops,ptxfold-unroll-loops,ptxfold-unmark-barriers),"
    "verify";

static Error runMiddleEnd(llvm::Module &M, const Settings &S,
                          TargetMachine &Machine) {
  if (S.OptimizeIR)
    return runPasses("default<O3>,verify", M, Machine);
  const cl::Option *Stock = cl::getRegisteredOptions().lookup("ptxfold-stock");
  if (!S.OwnPasses || Stock->getNumOccurrences())
    return Error::success();
  return runPasses(OwnPipeline, M, Machine);
}

Error Checker::compile(llvm::Module &M, const Settings &S) {
  TargetMachine &Machine = machineFor(M, S);
  if (!Machine.isCompatibleDataLayout(M.getDataLayout()))
    return createStringError("the data layout is not the target's");
  std::string Errors;
  M.getContext().setDiagnosticHandler(
      std::make_unique<DiagnosticCollector>(Errors, Remarks, Fired));
  if (Error E = runMiddleEnd(M, S, Machine)) {
    Errors = toString(std::move(E));
  } else {
    raw_svector_ostream OS(PTX);
    legacy::PassManager Passes;
    Passes.add(new TargetLibraryInfoWrapperPass(M.getTargetTriple()));
    if (Machine.addPassesToEmitFile(Passes, OS, nullptr,
                                    CodeGenFileType::AssemblyFile))
      Errors = "the target cannot write assembly";
    else
      Passes.run(M);
  }
  M.getContext().setDiagnosticHandler(std::make_unique<DiagnosticHandler>());
  return Errors.empty() ? Error::success()
                        : createStringError(StringRef(Errors).rtrim());
}

static Launch launchFor(const llvm::Module &M, const Settings &S,
                        const ExpectedMemory &Lines) {
  auto Dimensions = [](const Extent &E) { return Dim3{E[0], E[1], E[2]}; };
  Launch L;
  L.Kernel = Settings::KernelName;
  L.Grid = Dimensions(S.Grid);
  L.Block = Dimensions(S.Block);
  L.OnlyBlock = Dimensions(S.BlockIndex);
  L.SharedBytes = DynamicSharedBytes;
  L.StepLimit = 20'000'000;
  for (const llvm::Argument &A : M.getFunction(Settings::KernelName)->args()) {
    APInt Bits = argumentBytes(A);
    std::vector<uint8_t> &Bytes = L.Arguments.emplace_back().Bytes;
    Bytes.resize(Bits.getBitWidth() / 8);
    StoreIntToMemory(Bits, Bytes.data(), Bytes.size());
  }
  uint64_t End = 0;
  for (const ExpectedLine &Line : Lines) {
    if (Line.Address != End)
      L.Mappings.push_back({Line.Address, {}});
    for (End = Line.Address; End < Line.Address + Memory::LineSize; ++End)
      L.Mappings.back().Bytes.push_back(Memory::initialByte(End));
  }
  return L;
}

static Verdict runAndCompare(const Program &P, Launch &L,
                             const ExpectedMemory &Lines) {
  if (Error E = P.run(L).takeError())
    return {Verdict::Wrong, toString(std::move(E))};
  auto Line = Lines.begin();
  for (const auto &[Address, Bytes] : L.Mappings)
    for (size_t First = 0; First < Bytes.size();
         First += Memory::LineSize, ++Line)
      for (auto [I, Wanted] : enumerate(Line->Bytes))
        if (Wanted && *Wanted != Bytes[First + I])
          return {Verdict::Wrong,
                  formatv("the byte at {0:x} is {1:x2}, and should be {2:x2}",
                          Address + First + I, Bytes[First + I], *Wanted)};
  return {};
}

Verdict Checker::check(llvm::Module &M, bool Trusted) {
  PTX.clear();
  std::string Complaint;
  if (raw_string_ostream OS(Complaint); verifyModule(M, &OS))
    return {Verdict::Undefined, Complaint};
  Expected<Settings> S = Settings::readFrom(M);
  if (!S)
    return {Verdict::Undefined, toString(S.takeError())};
  bool HasTwin = M.getFunction(Settings::KernelName)
                     ->hasFnAttribute(llvm::twins::TwinAttribute);
  Expected<ExpectedMemory> Lines = HasTwin   ? ExpectedMemory()
                                   : Trusted ? runOracle(M, *S, /*Placement=*/1)
                                             : runOracleTwice(M, *S);
  if (!Lines)
    return {Verdict::Undefined, toString(Lines.takeError())};

  Launch L = launchFor(M, *S, *Lines);
  // Compiling changes the module, and may change the kernel's parameters.
  std::unique_ptr<llvm::Module> Source = OnCompiled ? CloneModule(M) : nullptr;
  if (Error E = compile(M, *S))
    return {Verdict::Rejected, toString(std::move(E))};
  if (OnCompiled)
    OnCompiled(*Source, *S, *Lines);
  Expected<Program> P = Program::parse(PTX, "PTX");
  if (Error E = P ? P->check(L) : P.takeError())
    return {Verdict::Rejected, toString(std::move(E))};
  if (Verdict V = HasTwin ? compareWithTwin(*P, PTX, *S, L)
                          : runAndCompare(*P, L, *Lines);
      V.Outcome != Verdict::Correct)
    return V;
  std::vector<std::string> Shapes = cantFail(findBadShapes(PTX, "PTX"));
  return Shapes.empty() ? Verdict()
                        : Verdict{Verdict::BadShape, Shapes.front()};
}
