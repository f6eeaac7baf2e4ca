//===- Main.cpp - ptxfold-generate ----------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Programs are checked in a child process, so that a crash or a hang fails one
// seed and the campaign goes on with the next.
//
//===----------------------------------------------------------------------===//

#include "BadShapes.h"
#include "Checker.h"
#include "Mutants.h"
#include "Pack.h"
#include "PassCounts.h"
#include "Programs.h"
#include "Toolkit/Children.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/InitializePasses.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/WithColor.h"
#include <sys/time.h>

using namespace llvm;
using namespace ptxfold::generate;

static cl::OptionCategory Category("Generator options");
static cl::opt<std::string> InputFile(cl::Positional, cl::cat(Category),
                                      cl::desc("[program.ll | module.ptx]"));
static cl::opt<uint64_t> FirstSeed("seed", cl::init(1), cl::cat(Category),
                                   cl::desc("The first seed (default 1)"));
static cl::opt<unsigned>
    Count("count", cl::init(1), cl::cat(Category),
          cl::desc("How many consecutive seeds to check (default 1)"));
static cl::opt<Mode> ProgramMode(
    "mode", cl::init(Mode::Mixed), cl::cat(Category),
    cl::desc("The kind of program"),
    cl::values(
        clEnumValN(Mode::Mixed, "mixed", "All kinds but twins (default)"),
        clEnumValN(Mode::Addresses, "addresses", "Address arithmetic"),
        clEnumValN(Mode::Values, "values",
                   "Arithmetic, vectors, conversions and calls"),
        clEnumValN(Mode::Expressions, "expressions",
                   "Dense integer expressions"),
        clEnumValN(Mode::Loops, "loops", "Loops over arrays that may overlap"),
        clEnumValN(Mode::Counters, "counters",
                   "Loops with awkward counters and branches"),
        clEnumValN(Mode::Teams, "teams",
                   "Threads that share memory between barriers"),
        clEnumValN(Mode::Twins, "twins",
                   "Whole grids, beside their merged twins")));
static cl::list<std::string> MutatedFiles(
    "mutate", cl::cat(Category), cl::value_desc("tests.ll"),
    cl::desc("Check mutants of this file's functions; may be repeated"));
static cl::opt<unsigned>
    MaxFailures("max-failures", cl::init(20), cl::cat(Category),
                cl::desc("Stop after this many failures (default 20)"));
static cl::opt<unsigned> TimeLimit(
    "time-limit", cl::init(10), cl::cat(Category),
    cl::desc("Seconds of CPU time for each program (default 10; 0 for any)"));
static cl::opt<bool> PrintIR("print-ir", cl::cat(Category),
                             cl::desc("Print the seed's program, unchecked"));
static cl::opt<bool> PrintKernels(
    "print-kernels", cl::cat(Category),
    cl::desc(
        "Print one IR module that has an expression kernel for each seed"));
static cl::opt<bool> PrintPTX("print-ptx", cl::cat(Category),
                              cl::desc("Print the PTX of each program"));
static cl::opt<bool>
    CountRemarks("count-remarks", cl::cat(Category),
                 cl::desc("Say how often each fold was made or missed"));
static cl::opt<bool>
    CountPasses("count-passes", cl::cat(Category),
                cl::desc("Say how many programs each optional pass changed"));
static cl::opt<bool> RequirePasses(
    "require-passes", cl::cat(Category),
    cl::desc("The same, and fail if an optional pass changed none"));
static cl::opt<bool>
    PrintLeftOut("print-left-out", cl::cat(Category),
                 cl::desc("Say which functions are not mutated, and why"));
static cl::opt<std::string> PackFolder(
    "pack", cl::cat(Category), cl::value_desc("folder"),
    cl::desc("Also save each 64-bit program there, for ptxfold-replay"));
static cl::opt<Verdict::Kind> Interesting(
    "interesting", cl::cat(Category),
    cl::desc("For llvm-reduce: exit with 0 only if the file is a defined "
             "program that fails in this way"),
    cl::values(clEnumValN(Verdict::Wrong, "wrong", "Its PTX computes wrongly"),
               clEnumValN(Verdict::Rejected, "rejected",
                          "It does not compile to valid PTX"),
               clEnumValN(Verdict::BadShape, "bad-shape",
                          "Its PTX has a shape that ptxas mishandles"),
               clEnumValN(Verdict::Crashed, "crashed",
                          "The compiler dies or hangs")));

static constexpr const char *ToolName = "ptxfold-generate";
static constexpr int FailedCheck = 1, BadInput = 2;

[[noreturn]] static void fail(const Twine &Message) {
  WithColor::error(errs(), ToolName) << Message << '\n';
  exit(BadInput);
}

namespace {

/// Lives in memory that the checking process shares with its parent.
struct Progress {
  /// Done includes the seeds that give no defined mutant.
  unsigned Done = 0, Failures = 0, WithoutMutant = 0;
  Verdict::Kind Last = Verdict::Correct;
  PassCounts Passes;

  bool finished() const { return Done == Count || Failures >= MaxFailures; }
  void record(const Verdict &V);
};

} // namespace

void Progress::record(const Verdict &V) {
  static constexpr const char *Names[] = {"correct", "undefined", "rejected",
                                          "wrong",   "bad-shape", "crashed"};
  Failures += V.Outcome != Verdict::Correct;
  if (V.Outcome != Verdict::Correct && !Interesting.getNumOccurrences()) {
    errs() << (InputFile.empty() ? "seed " + utostr(FirstSeed + Done)
                                 : InputFile.getValue())
           << ": " << Names[V.Outcome] << ": " << V.Detail << '\n';
  }
  Last = V.Outcome;
  ++Done;
}

static std::unique_ptr<Module> readProgram(LLVMContext &Context) {
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(InputFile, Problem, Context);
  if (!M) {
    Problem.print(ToolName, errs());
    exit(BadInput);
  }
  return M;
}

/// A PTX file has no oracle, so only its shapes are checked.
static int checkPTXFile() {
  auto File = MemoryBuffer::getFile(InputFile);
  if (!File)
    fail(InputFile + ": " + File.getError().message());
  auto Shapes = findBadShapes((*File)->getBuffer().rtrim('\0'), InputFile);
  if (!Shapes)
    fail(toString(Shapes.takeError()));
  for (const std::string &Shape : *Shapes)
    errs() << Shape << '\n';
  return Shapes->empty() ? 0 : FailedCheck;
}

static void packProgram(const Module &M, const Settings &S,
                        const ExpectedMemory &Lines, StringRef PTX,
                        uint64_t Seed) {
  // No current driver runs a 32-bit module.
  if (InputFile.empty() && !M.getTargetTriple().isArch64Bit())
    return;
  auto Recorded = recordLaunch(M, S, Lines);
  if (!Recorded)
    fail("cannot pack the program: " + toString(Recorded.takeError()));
  std::string Name =
      !InputFile.empty()
          ? sys::path::stem(InputFile).str()
          : (ProgramMode == Mode::Values ? "values-" : "expressions-") +
                utostr(Seed);
  if (Error E = pack(PackFolder + "/" + Name, PTX, *Recorded))
    fail(toString(std::move(E)));
}

static std::unique_ptr<Module> programOf(uint64_t Seed, const Mutants *Source,
                                         LLVMContext &Context) {
  return Source ? Source->make(Seed, Context)
                : generateProgram(Seed, ProgramMode, Context);
}

/// Checks \p Given, or else the remaining seeds.
static void checkPrograms(Progress &P, Module *Given, const Mutants *Source) {
  Checker C;
  StringSet<> Fired;
  if (CountPasses || RequirePasses)
    C.Fired = &Fired;
  std::map<std::string, unsigned> Remarks;
  if (CountRemarks)
    C.Remarks = &Remarks;
  if (!PackFolder.empty())
    C.OnCompiled = [&](const Module &M, const Settings &S,
                       const ExpectedMemory &Lines) {
      packProgram(M, S, Lines, C.PTX, FirstSeed + P.Done);
    };
  while (!P.finished()) {
    itimerval Timer = {{}, {TimeLimit, 0}};
    setitimer(ITIMER_PROF, &Timer, nullptr);
    LLVMContext Context;
    std::unique_ptr<Module> Made =
        Given ? nullptr : programOf(FirstSeed + P.Done, Source, Context);
    if (!Given && !Made) {
      ++P.WithoutMutant;
      ++P.Done;
      continue;
    }
    Fired.clear();
    P.record(C.check(Given ? *Given : *Made, /*Trusted=*/!Given));
    P.Passes.add(Fired);
    if (PrintPTX)
      (outs() << C.PTX).flush();
  }

  for (const auto &[Name, Times] : Remarks)
    outs() << format_decimal(Times, 9) << ' ' << Name << '\n';
  outs().flush();
}

static Progress checkInChildren(Module *Given, const Mutants *Source) {
  Expected<Progress> Done = ptxfold::runInChildren<Progress>(
      [&](Progress &P) { checkPrograms(P, Given, Source); },
      [](Progress &P, StringRef Cause) {
        P.record({Verdict::Crashed, Cause.str()});
      },
      BadInput);
  if (!Done)
    fail(toString(Done.takeError()));
  return *Done;
}

static int report(const Progress &P, const Mutants *Source) {
  if (CountPasses || RequirePasses)
    P.Passes.print(outs());
  outs().flush();
  if (Source)
    errs() << Source->Subjects.size() << " functions mutated, "
           << Source->LeftOut.size() << " that the oracle cannot run left out, "
           << P.WithoutMutant << " seeds without a defined mutant\n";
  errs() << P.Done - P.WithoutMutant << " checked, " << P.Failures
         << " failed\n";
  SmallVector<StringRef> Unreached = P.Passes.neverFired();
  if (!RequirePasses || Unreached.empty())
    return P.Failures ? FailedCheck : 0;
  errs() << "never fired: " << join(Unreached, ", ") << '\n';
  return FailedCheck;
}

static int printProgram(const Mutants *Source) {
  LLVMContext Context;
  std::unique_ptr<Module> M = programOf(FirstSeed, Source, Context);
  if (!M)
    fail("this seed gives no defined mutant");
  outs() << "; llc " << cantFail(Settings::readFrom(*M)).llcFlags(*M) << '\n'
         << *M;
  return 0;
}

/// Registers the stock targets, then lets libPTXFold take them over.
static void loadBackEnd(const char *Argv0) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  initializeCodeGen(*PassRegistry::getPassRegistry());
  initializeScalarOpts(*PassRegistry::getPassRegistry());

  SmallString<128> Path(sys::path::parent_path(
      sys::fs::getMainExecutable(Argv0, reinterpret_cast<void *>(&fail))));
  sys::path::append(Path, "..", "lib", "libPTXFold.so");
  std::string Problem;
  if (sys::DynamicLibrary::LoadLibraryPermanently(Path.c_str(), &Problem))
    fail(Problem);
}

int main(int Argc, char **Argv) {
  sys::Process::PreventCoreFiles();
  loadBackEnd(Argv[0]);
  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter(
      [](raw_ostream &OS) { OS << ToolName << " " PTXFOLD_VERSION "\n"; });
  cl::ParseCommandLineOptions(
      Argc, Argv,
      "Generates programs, or reads one, and checks that their PTX computes "
      "what their IR does.\nLLVM's and PTXFold's options, such as "
      "-ptxfold-stock, apply too.\n");
  if (Count == 0 || MaxFailures == 0)
    fail("--count and --max-failures must be at least 1");
  if (InputFile.empty() && Interesting.getNumOccurrences())
    fail("--interesting needs a file");
  if (!InputFile.empty() &&
      (FirstSeed.getNumOccurrences() || Count != 1 || PrintIR || PrintKernels))
    fail("--seed, --count, --print-ir and --print-kernels do not apply to a "
         "file");
  if (!MutatedFiles.empty() &&
      (!InputFile.empty() || ProgramMode.getNumOccurrences() || PrintKernels))
    fail("--mutate does not go with a program, --mode or --print-kernels");
  if (PrintIR && Count != 1)
    fail("--print-ir prints one program; leave out --count");
  if (!PackFolder.empty() && InputFile.empty() && ProgramMode != Mode::Values &&
      ProgramMode != Mode::Expressions)
    fail("--pack needs --mode=values, --mode=expressions or a file");
  if (!PackFolder.empty() && (PrintIR || PrintKernels))
    fail("--pack does not apply to a program that is only printed");
  if (!PackFolder.empty() && !sys::fs::is_directory(PackFolder))
    fail("'" + PackFolder + "' is not a folder");
  if (sys::path::extension(InputFile) == ".ptx") {
    if (Interesting.getNumOccurrences() || PrintPTX || CountRemarks ||
        CountPasses || RequirePasses || !PackFolder.empty())
      fail("a PTX file is only checked for bad shapes, and takes no options");
    return checkPTXFile();
  }

  LLVMContext Context;
  if (PrintKernels) {
    outs() << *generateExpressionKernels(FirstSeed, Count, Context);
    return 0;
  }
  std::unique_ptr<Mutants> Source;
  if (!MutatedFiles.empty()) {
    Expected<Mutants> Read = Mutants::read(MutatedFiles);
    if (!Read)
      fail(toString(Read.takeError()));
    Source = std::make_unique<Mutants>(std::move(*Read));
    if (PrintLeftOut)
      for (StringRef Line : Source->LeftOut)
        errs() << "left out: " << Line << '\n';
  }
  if (PrintIR)
    return printProgram(Source.get());
  std::unique_ptr<Module> Given =
      InputFile.empty() ? nullptr : readProgram(Context);
  Progress P = checkInChildren(Given.get(), Source.get());
  if (Interesting.getNumOccurrences())
    return P.Last == Interesting ? 0 : FailedCheck;
  return report(P, Source.get());
}
