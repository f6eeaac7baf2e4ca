//===- Sweep.cpp - Every case compiles or gets a diagnostic ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Compiles the cases of SweepCases.cpp at -O0 and -O3. Each must give PTX that
// the assembler accepts, or a one-line error that names its function.
//
// A child process compiles many cases as one module, drops those that get an
// error, and compiles the rest again. A batch that fails is split until the
// cases at fault are known.
//
//===----------------------------------------------------------------------===//

#include "PTXFold.h"
#include "SweepCases.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include "llvm/Target/TargetMachine.h"
#include <set>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

static cl::list<std::string>
    Assembler(cl::Positional,
              cl::desc("-- <command that assembles its standard input>"));
static cl::opt<std::string> Only("only", cl::desc("Subjects, as a regex"),
                                 cl::init(".*"));
static cl::opt<std::string> CPU("cpu", cl::init("sm_90"));
static cl::opt<unsigned> BatchSize("batch", cl::init(500),
                                   cl::desc("Cases in one module"));

namespace {
enum class Outcome : uint8_t { Failed, Compiled, Diagnosed };

/// Collects the numbers of the cases that errors name.
struct ErrorCollector : DiagnosticHandler {
  std::set<unsigned> &Named;
  explicit ErrorCollector(std::set<unsigned> &Named) : Named(Named) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (Info.getSeverity() != DS_Error)
      return true;
    std::string Text;
    raw_string_ostream OS(Text);
    DiagnosticPrinterRawOStream Printer(OS);
    Info.print(Printer);
    SmallVector<StringRef> Match;
    if (StringRef(Text).rtrim().contains('\n') ||
        !Regex("(function|variable) '?case([0-9]+)").match(Text, &Match))
      reportFatalUsageError("not one line that names a function: " +
                            Twine(Text));
    Named.insert(std::stoul(Match[2].str()));
    return true;
  }
};
} // namespace

/// Returns the numbers of the cases that get an error.
static std::set<unsigned> compile(ArrayRef<Case> Cases, TargetMachine &Machine,
                                  SmallVectorImpl<char> &PTX) {
  std::set<unsigned> Named;
  LLVMContext Context;
  Context.setDiagnosticHandler(std::make_unique<ErrorCollector>(Named));
  std::unique_ptr<Module> M = parseCases(Cases, Context);
  M->setTargetTriple(Machine.getTargetTriple());
  M->setDataLayout(Machine.createDataLayout());
  raw_svector_ostream OS(PTX);
  legacy::PassManager Passes;
  Passes.add(new TargetLibraryInfoWrapperPass(M->getTargetTriple()));
  Machine.addPassesToEmitFile(Passes, OS, nullptr,
                              CodeGenFileType::AssemblyFile,
                              /*DisableVerify=*/false);
  Passes.run(*M);
  return Named;
}

static bool assembles(StringRef PTX) {
  SmallString<64> Path;
  int File = -1;
  if (sys::fs::createTemporaryFile("sweep", "ptx", File, Path))
    return false;
  FileRemover Remover(Path);
  raw_fd_ostream(File, /*shouldClose=*/true) << PTX;
  return !sys::ExecuteAndWait(Assembler.front(),
                              to_vector_of<StringRef>(Assembler), std::nullopt,
                              {Path.str(), "", std::nullopt});
}

/// The work of a child process.
static bool tryBatch(std::vector<Case> Cases, TargetMachine &Machine,
                     Outcome *Outcomes) {
  std::fill_n(Outcomes, Cases.size(), Outcome::Compiled);
  for (;;) {
    SmallString<0> PTX;
    std::set<unsigned> Named = compile(Cases, Machine, PTX);
    if (Named.empty())
      return Assembler.empty() || assembles(PTX);
    if (!PTX.empty())
      reportFatalUsageError("there is output as well as an error");
    for (unsigned N : Named) {
      Outcomes[N] = Outcome::Diagnosed;
      Cases[N].clear();
    }
  }
}

static void sweep(ArrayRef<Case> Cases, TargetMachine &Machine,
                  Outcome *Outcomes) {
  pid_t Child = fork();
  if (Child == 0) {
    // LLVM's combiner can loop for ever.
    rlimit Seconds = {10 + Cases.size() / 4, 10 + Cases.size() / 4};
    setrlimit(RLIMIT_CPU, &Seconds);
    _exit(!tryBatch(Cases, Machine, Outcomes));
  }
  int Status = 0;
  if (waitpid(Child, &Status, 0) == Child && Status == 0)
    return;
  if (Cases.size() == 1) {
    *Outcomes = Outcome::Failed;
    errs() << "FAILED at -O" << static_cast<int>(Machine.getOptLevel())
           << " with wait status " << Status << ":\n"
           << Cases.front();
    return;
  }
  size_t Part = divideCeil(Cases.size(), 8);
  for (size_t First = 0; First < Cases.size(); First += Part)
    sweep(Cases.drop_front(First).take_front(Part), Machine, Outcomes + First);
}

/// Prints a line for each subject and the totals. Returns whether all is well.
static bool report(ArrayRef<Subject> Subjects, ArrayRef<Outcome> Outcomes) {
  auto Print = [](const Twine &Name, ArrayRef<Outcome> Part) {
    outs() << Name << ": " << count(Part, Outcome::Compiled) << " compiled, "
           << count(Part, Outcome::Diagnosed) << " diagnosed, "
           << count(Part, Outcome::Failed) << " failed\n";
  };
  ArrayRef<Outcome> Rest = Outcomes;
  for (const Subject &S : Subjects) {
    Print(S.Name, Rest.take_front(S.Cases.size()));
    Rest = Rest.drop_front(S.Cases.size());
  }
  Print("all " + Twine(Subjects.size()) + " subjects", Outcomes);
  outs().flush();
  return !is_contained(Outcomes, Outcome::Failed);
}

int main(int Argc, char **Argv) {
  LLVMInitializePTXFold();
  cl::ParseCommandLineOptions(Argc, Argv);
  Regex Wanted(Only);
  std::vector<Subject> Subjects =
      allSubjects([&](StringRef Name) { return Wanted.match(Name); });
  std::vector<Case> Cases;
  for (const Subject &S : Subjects)
    append_range(Cases, S.Cases);

  void *Shared = mmap(nullptr, Cases.size(), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  std::string Failure = "there are no cases";
  Triple TT("nvptx64-nvidia-cuda");
  const Target *GPU = TargetRegistry::lookupTarget(TT, Failure);
  if (!GPU || Shared == MAP_FAILED)
    reportFatalUsageError(Twine(Failure));
  auto *Outcomes = static_cast<Outcome *>(Shared);

  bool Passed = true;
  for (auto Level : {CodeGenOptLevel::None, CodeGenOptLevel::Aggressive}) {
    std::unique_ptr<TargetMachine> Machine(GPU->createTargetMachine(
        TT, CPU, "", TargetOptions(), std::nullopt, std::nullopt, Level));
    for (size_t First = 0; First < Cases.size(); First += BatchSize)
      sweep(ArrayRef(Cases).drop_front(First).take_front(BatchSize), *Machine,
            Outcomes + First);
    Passed &= report(Subjects, {Outcomes, Cases.size()});
  }
  return !Passed;
}
