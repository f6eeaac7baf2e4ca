//===- Main.cpp - ptxfold-compare -----------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads the command line, finds the inputs and the tools, and writes the
// reports.
//
//===----------------------------------------------------------------------===//

#include "Losses.h"
#include "Reports.h"
#include "ToolSupport/OutOfMemory.h"
#include "ToolSupport/Reporting.h"
#include "Toolkit/CUDA.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/WithColor.h"
#include <csignal>
#include <cstdlib>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::compare;

const char ptxfold::ToolName[] = "ptxfold-compare";

static cl::OptionCategory Compiling("What to compare");
static cl::list<std::string>
    InputPaths(cl::Positional, cl::cat(Compiling),
               cl::desc("FILE-OR-FOLDER... [-- compiler flags]"));
static cl::opt<std::string> Arch("arch", cl::init("sm_90"), cl::cat(Compiling),
                                 cl::value_desc("sm_NN"),
                                 cl::desc("The GPU (default: sm_90)"));
static cl::opt<bool>
    SameIR("same-ir", cl::cat(Compiling),
           cl::desc("Give both back ends stock clang's IR of a .cu file"));
static cl::opt<bool>
    UseClang("clang", cl::cat(Compiling),
             cl::desc("Measure ptxfold-clang++ instead of ptxfold-nvcc"));
static cl::opt<bool> NoNvcc("no-nvcc", cl::cat(Compiling),
                            cl::desc("Leave nvcc's own build out"));
static cl::list<std::string>
    ForkFlags("Xfork", cl::cat(Compiling), cl::value_desc("flag"),
              cl::desc("Pass an llc flag to PTXFold alone"));
static cl::list<std::string>
    NvccFlags("Xnvcc", cl::cat(Compiling), cl::value_desc("flag"),
              cl::desc("Pass a flag to nvcc and ptxfold-nvcc"));
static cl::list<std::string> PtxasFlags("Xptxas", cl::cat(Compiling),
                                        cl::value_desc("flag"),
                                        cl::desc("Pass a flag to ptxas"));

static cl::OptionCategory Reporting("What to report");
static cl::opt<bool> JSON("json", cl::cat(Reporting),
                          cl::desc("Print JSON instead of tables"));
static cl::opt<std::string>
    HTMLPath("html", cl::cat(Reporting), cl::value_desc("file"),
             cl::desc("Write a page with losses, sources and listings"));
static cl::opt<bool> SummaryOnly("summary", cl::cat(Reporting),
                                 cl::desc("Print only the means and losses"));
static cl::opt<bool>
    Sizes("sizes", cl::cat(Reporting),
          cl::desc("Show each kernel's size instead of what goes with time"));
static cl::opt<bool> Remarks("remarks", cl::cat(Reporting),
                             cl::desc("Show what was folded, and why not"));
static cl::opt<std::string>
    ListingPattern("sass", cl::cat(Reporting), cl::value_desc("text"),
                   cl::desc("List the kernels whose names contain this"));
static cl::opt<std::string>
    SaveFolder("save", cl::cat(Reporting), cl::value_desc("folder"),
               cl::desc("Keep the PTX, in one folder for each compiler"));
static cl::opt<bool> FailOnRegression(
    "fail-on-regression", cl::cat(Reporting),
    cl::desc("Exit with 2 if a kernel is likely slower than stock's"));
static cl::opt<cl::boolOrDefault>
    Progress("progress", cl::cat(Reporting),
             cl::desc("Show progress (default: on a terminal)"));

static cl::OptionCategory Running("Where and how to run the tools");
static cl::opt<unsigned>
    Jobs("jobs", cl::cat(Running), cl::value_desc("N"),
         cl::desc("Compilations at once (default: one for each core)"));
static cl::alias JobsAlias("j", cl::aliasopt(Jobs), cl::Prefix);
static cl::opt<unsigned>
    Timeout("timeout", cl::init(600), cl::cat(Running),
            cl::value_desc("seconds"),
            cl::desc("Stop a tool after this long (default: 600; 0: never)"));
static cl::opt<std::string>
    CacheFolder("cache", cl::cat(Running), cl::value_desc("folder"),
                cl::desc("Keep machine code here, for PTX that is unchanged"));
static cl::opt<std::string>
    CUDAPath("cuda-path", cl::cat(Running), cl::value_desc("folder"),
             cl::desc("The CUDA toolkit, with ptxas and nvdisasm in bin"));
static cl::opt<std::string> ForkLLC("fork-llc", cl::cat(Running),
                                    cl::value_desc("program"),
                                    cl::desc("Use this as PTXFold's llc"));
static cl::opt<std::string>
    ForkClang("fork-clang", cl::cat(Running), cl::value_desc("program"),
              cl::desc("Use this as PTXFold's clang++"));
static cl::opt<std::string> ForkNvcc("fork-nvcc", cl::cat(Running),
                                     cl::value_desc("program"),
                                     cl::desc("Use this as ptxfold-nvcc"));
static cl::opt<std::string> StockLLC("stock-llc", cl::cat(Running),
                                     cl::value_desc("program"),
                                     cl::desc("Use this as the stock llc"));
static cl::opt<std::string>
    StockClang("stock-clang", cl::cat(Running), cl::value_desc("program"),
               cl::desc("Use this as the stock clang++"));

static constexpr char Overview[] =
    "compiles .cu, .ll and .bc files with stock LLVM, PTXFold and nvcc,\n"
    "and compares the machine code that one ptxas makes of each.\n\n"
    "Flags after -- go to clang for CUDA and to llc for IR; nvcc and\n"
    "ptxfold-nvcc get -I, -D, -U, -std, -include and -isystem.\n";

static bool isInput(StringRef Path) {
  return is_contained({".cu", ".ll", ".bc"},
                      sys::path::extension(Path).lower());
}

static std::vector<std::string> listFolder(const std::string &Folder) {
  std::vector<std::string> Files;
  std::error_code Failure;
  for (sys::fs::recursive_directory_iterator
           Entry(Folder, Failure, /*follow_symlinks=*/false),
       End;
       !Failure && Entry != End; Entry.increment(Failure))
    if (isInput(Entry->path()) && sys::fs::is_regular_file(Entry->path()))
      Files.push_back(Entry->path());
  if (Failure)
    fail("cannot read the folder '" + Folder + "': " + Failure.message());
  if (Files.empty())
    fail("no .cu, .ll or .bc file in '" + Folder +
         "'; name a folder with some");
  sort(Files);
  return Files;
}

static std::vector<std::string> findInputs() {
  if (InputPaths.empty())
    fail("no input; name .cu, .ll or .bc files, or folders of them");
  SetVector<std::string, std::vector<std::string>, std::set<std::string>> Files;
  for (const std::string &Path : InputPaths) {
    if (sys::fs::is_directory(Path))
      Files.insert_range(listFolder(Path));
    else if (!sys::fs::exists(Path))
      fail("'" + Path + "' does not exist; name a .cu, .ll or .bc file, or " +
           "a folder");
    else if (!isInput(Path))
      fail("'" + Path + "' is of an unknown kind; name a .cu, .ll or .bc file");
    else if (!sys::fs::is_regular_file(Path))
      fail("'" + Path + "' is not a regular file; several tools must read it");
    else
      Files.insert(Path);
  }
  return Files.takeVector();
}

static std::string findCUDATool(const Toolkit &CUDA, StringRef Name) {
  std::string Path = CUDA.Tools + "/" + Name.str();
  if (!sys::fs::can_execute(Path))
    fail("no " + Name + " in '" + CUDA.Tools + "'; install the CUDA toolkit " +
         "and name its folder with --cuda-path");
  return Path;
}

/// The program that Option names, or else the launcher beside this program.
static std::string findCompiler(const cl::opt<std::string> &Option,
                                StringRef Launcher) {
  if (!Option.empty()) {
    ErrorOr<std::string> Found = sys::findProgramByName(Option);
    if (!Found || !sys::fs::can_execute(*Found))
      fail("cannot run '" + Option + "'; give --" + Option.ArgStr +
           " the path of a program");
    return *Found;
  }
  std::string Self = sys::fs::getMainExecutable(ToolName, &Arch);
  StringRef Folder = sys::path::parent_path(Self);
  if (std::string Path = (Folder + "/ptxfold-" + Launcher).str();
      sys::fs::can_execute(Path))
    return Path;
  fail("no ptxfold-" + Launcher + " in '" + Folder +
       "'; build or install all of PTXFold, or name one with --" +
       Option.ArgStr);
}

static Arguments llcCommand(Compiler Which, ArrayRef<std::string> Flags) {
  Arguments Words = {findCompiler(Which == Fork ? ForkLLC : StockLLC, "llc"),
                     "-mcpu=" + Arch};
  // llc rejects a second -O.
  if (none_of(Flags, [](StringRef Flag) { return Flag.starts_with("-O"); }))
    Words.push_back("-O3");
  append_range(Words, Flags);
  if (Which == Fork)
    append_range(Words, ForkFlags);
  else if (StockLLC.empty())
    Words.push_back("-ptxfold-stock");
  return Words;
}

/// nvcc rounds sqrtf correctly by default, and clang approximates it. A flag
/// for either compiler that chooses the square root leaves the choice to the
/// user.
static bool needsPreciseSqrt(ArrayRef<std::string> Flags) {
  Regex ForClang("^-(ffast-math|Ofast|f(gpu|cuda)-approx-transcendentals)$|"
                 "__CUDA_PREC_SQRT");
  Regex ForNvcc("^--?(use_fast_math|prec-sqrt[= ]false)$");
  return none_of(Flags, [&](StringRef Flag) { return ForClang.match(Flag); }) &&
         none_of(NvccFlags,
                 [&](StringRef Flag) { return ForNvcc.match(Flag); });
}

static Arguments clangCommand(Compiler Which, const Toolkit &CUDA,
                              ArrayRef<std::string> Flags) {
  Arguments Words = {
      findCompiler(Which == Fork ? ForkClang : StockClang, "clang++"),
      "-xcuda",
      "--cuda-device-only",
      "--offload-arch=" + Arch,
      "-Wno-unknown-cuda-version",
      "-O3"};
  if (!CUDA.Root.empty())
    Words.push_back("--cuda-path=" + CUDA.Root);
  if (needsPreciseSqrt(Flags))
    append_values(Words, "-mllvm", "-nvvm-reflect-add=__CUDA_PREC_SQRT=1");
  append_range(Words, Flags);
  if (Which == Fork)
    for (const std::string &Flag : ForkFlags)
      append_values(Words, "-mllvm", Flag);
  else if (StockClang.empty())
    append_values(Words, "-mllvm", "-ptxfold-stock");
  return Words;
}

/// Those of clang's flags that nvcc takes too.
static Arguments sharedFlags(ArrayRef<std::string> Flags) {
  Arguments Words;
  Regex Shared("^-([IDU]|std=)"), TakesValue("^-([IDU]|include|isystem)$");
  bool IsValue = false;
  for (const std::string &Flag : Flags) {
    bool ValueFollows = !IsValue && TakesValue.match(Flag);
    if (IsValue || ValueFollows || Shared.match(Flag))
      Words.push_back(Flag);
    IsValue = ValueFollows;
  }
  return Words;
}

static Arguments nvccCommand(const std::string &Program,
                             ArrayRef<std::string> Flags) {
  // clang lets device code call constexpr functions without being asked.
  Arguments Words = {Program, "-ptx", "-arch=" + Arch,
                     "--expt-relaxed-constexpr"};
  append_range(Words, sharedFlags(Flags));
  append_range(Words, NvccFlags);
  return Words;
}

/// Whether the command line asks for something that ptxfold-nvcc cannot do.
static bool asksForClang(ArrayRef<std::string> Flags) {
  // With -Xnvcc, the user has translated the flags that only clang takes.
  return UseClang || !ForkClang.empty() || !ForkFlags.empty() ||
         (NvccFlags.empty() && sharedFlags(Flags).size() != Flags.size());
}

static void setUpNvcc(const Toolkit &CUDA, ArrayRef<std::string> Flags,
                      Toolchain &Tools) {
  bool WantsFork = !SameIR && !asksForClang(Flags);
  if (!WantsFork && !ForkNvcc.empty())
    fail("--fork-nvcc has no effect, because the other options choose "
         "ptxfold-clang++ or llc; leave it or them out");
  if (CUDA.Nvcc.empty()) {
    if (!NoNvcc)
      WithColor::warning(errs(), ToolName)
          << "comparing without nvcc: " << CUDA.WhyNoNvcc << '\n';
    return;
  }
  if (!NoNvcc)
    Tools.Nvcc = nvccCommand(CUDA.Nvcc, Flags);
  if (WantsFork) {
    setenv("PTXFOLD_NVCC", CUDA.Nvcc.c_str(), /*overwrite=*/1);
    Tools.ForkNvcc = nvccCommand(findCompiler(ForkNvcc, "nvcc"), Flags);
  }
}

static void setUpAssembler(const Toolkit &CUDA, Toolchain &Tools) {
  std::string Ptxas = findCUDATool(CUDA, "ptxas");
  // With --cuda-path, no tool comes from anywhere else.
  std::string Nvdisasm = CUDAPath.empty() ? findDisassembler(CUDA) : "";
  Tools.Nvdisasm = {
      Nvdisasm.empty() ? findCUDATool(CUDA, "nvdisasm") : Nvdisasm, "-c"};
  Tools.Ptxas = {Ptxas, "-v", "-arch=" + Arch};
  append_range(Tools.Ptxas, PtxasFlags);

  Expected<std::string> Version = Tools.run({Ptxas, "--version"});
  Expected<std::string> Help =
      Version ? Tools.run({Ptxas, "--help"}) : Version.takeError();
  if (!Help)
    fail("cannot run '" + Ptxas + "': " + toString(Help.takeError()));
  Tools.PtxasVersion = getToken(StringRef(*Version).split(", V").second).first;
  if (!StringRef(Arch).starts_with("sm_") ||
      !StringRef(*Help).contains("'" + Arch + "'"))
    fail("ptxas " + Tools.PtxasVersion + " does not know '" + Arch +
         "'; give --arch one that it does, such as sm_90");

  Tools.CacheFolder = CacheFolder;
}

static Toolchain findTools(ArrayRef<std::string> Files,
                           ArrayRef<std::string> Flags) {
  bool HasCUDA = any_of(Files, isCUDA), HasIR = !all_of(Files, isCUDA);
  if (HasCUDA && HasIR && !Flags.empty())
    fail("flags after -- cannot suit both clang and llc; compare the CUDA and "
         "the IR files separately");

  Toolchain Tools;
  Tools.Arch = Arch;
  Tools.SameIR = SameIR;
  Tools.TimeLimit = std::chrono::seconds(Timeout);
  Toolkit CUDA = findToolkit(CUDAPath);
  setUpAssembler(CUDA, Tools);
  if (HasIR || SameIR) {
    Tools.StockLLC = llcCommand(Stock, HasIR ? Flags : ArrayRef<std::string>());
    Tools.ForkLLC = llcCommand(Fork, HasIR ? Flags : ArrayRef<std::string>());
    // Stock llc gives clang's atomicAdd no fence either.
    Tools.ForkLLCForCUDA = Tools.ForkLLC;
    if (ForkLLC.empty())
      Tools.ForkLLCForCUDA.insert(Tools.ForkLLCForCUDA.begin() + 1,
                                  "-ptxfold-relaxed-atomics");
  }
  if (HasCUDA) {
    Tools.PreciseSqrt = needsPreciseSqrt(Flags);
    Tools.StockClang = clangCommand(Stock, CUDA, Flags);
    if (!SameIR)
      Tools.ForkClang = clangCommand(Fork, CUDA, Flags);
    setUpNvcc(CUDA, Flags, Tools);
  }
  return Tools;
}

/// Finds out before the long work whether the outputs can be written.
static void checkOutputs(ArrayRef<std::string> Files) {
  for (const cl::opt<std::string> *Folder : {&SaveFolder, &CacheFolder})
    if (sys::fs::exists(*Folder) && !sys::fs::is_directory(*Folder))
      fail("'" + *Folder + "' is not a folder; give --" + Folder->ArgStr +
           " one");
  if (!HTMLPath.empty())
    checkReportPath(HTMLPath.ArgStr, HTMLPath, Files);
}

static void checkStemsDiffer(ArrayRef<std::string> Files) {
  StringMap<StringRef> ByStem;
  for (StringRef File : Files)
    if (auto [Other, New] = ByStem.try_emplace(sys::path::stem(File), File);
        !New)
      fail("--save would give '" + Other->second + "' and '" + File +
           "' one name; compare them separately");
}

static void report(const Comparison &Result, const Toolchain &Tools) {
  if (JSON) {
    printJSON(Result, Tools, outs());
  } else if (!Result.Kernels.empty()) {
    if (ListingPattern.getNumOccurrences())
      printListings(Result, ListingPattern, outs());
    if (!SummaryOnly)
      printKernels(Result, Sizes ? sizeMeasures() : speedMeasures(), Remarks,
                   outs());
    printSummary(Result, Tools, outs());
  }
  flushStandardOutput();

  for (const Failure &Failed : Result.Failures)
    (Failed.IsFatal ? WithColor::error(errs(), ToolName)
                    : WithColor::warning(errs(), ToolName))
        << Failed.describe() << '\n';
  for (const Warning &Said : Result.Warnings)
    WithColor::warning(errs(), ToolName) << Said.describe() << '\n';

  if (!HTMLPath.empty() && !Result.Kernels.empty())
    writeReport(HTMLPath, renderHTML(Result, Tools));
}

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  // A file size limit is an error of the write, not a crash.
  std::signal(SIGXFSZ, SIG_IGN);
  reportOutOfMemory(ToolName, "comparing the kernels");
  char **End = Argv + Argc;
  char **Dashes = std::find(Argv, End, StringRef("--"));
  std::vector<std::string> Flags(Dashes == End ? End : Dashes + 1, End);
  cl::HideUnrelatedOptions({&Compiling, &Reporting, &Running});
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "ptxfold-compare: PTXFold " PTXFOLD_VERSION
          ", LLVM " LLVM_VERSION_STRING "\n";
  });
  cl::ParseCommandLineOptions(Dashes - Argv, Argv, Overview);

  std::vector<std::string> Files = findInputs();
  Toolchain Tools = findTools(Files, Flags);
  checkOutputs(Files);
  if (!SaveFolder.empty())
    checkStemsDiffer(Files);
  ComparisonOptions Options;
  Options.SaveFolder = SaveFolder;
  Options.Jobs = Jobs;
  Options.Explain = Remarks || !HTMLPath.empty();
  Options.LinkLines = !HTMLPath.empty();
  Options.ShowProgress = Progress == cl::BOU_UNSET ? errs().is_displayed()
                                                   : Progress == cl::BOU_TRUE;
  Comparison Result = compareFiles(Files, Tools, Options);
  report(Result, Tools);

  if (any_of(Result.Failures, [](const Failure &F) { return F.IsFatal; }))
    return 1;
  if (Result.Kernels.empty())
    fail("the inputs have no kernels; a template needs an instantiation");
  return FailOnRegression && !findLosses(Result, Stock).empty()
             ? RegressionStatus
             : 0;
}
