//===- Comparison.cpp - Every kernel under every compiler -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// There is one job for each file and compiler. If one fails, the others
// continue.
//
//===----------------------------------------------------------------------===//

#include "Comparison.h"
#include "PTXFold/GPUs.h"
#include "ToolSupport/Files.h"
#include "Toolkit/Resources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/raw_ostream.h"
#include <atomic>
#include <deque>
#include <mutex>

using namespace llvm;
using llvm::ptxfold::GPULimits;

namespace ptxfold::compare {
namespace {

/// The jobs of one file. Different jobs may run at once.
class FileComparison {
public:
  FileComparison(std::string Path, const Toolchain &Tools,
                 const ComparisonOptions &Options)
      : Path(std::move(Path)), Tools(Tools), Options(Options),
        UsesForkNvcc(isCUDA(this->Path) && !Tools.ForkNvcc.empty()) {}

  const std::string &path() const { return Path; }
  void build(Compiler Which);
  /// After all builds: if any is relocatable, assembles this one so too, since
  /// the two kinds of machine code cannot be compared.
  void matchOtherBuilds(Compiler Which);
  /// After that, assembles the build with line tables in the same way.
  void linkLines(Compiler Which);
  void collect(Comparison &Result);

private:
  /// The key is the demangled name, because compilers mangle internal kernels
  /// differently.
  using KernelMap = std::map<std::string, MeasuredKernel>;

  /// Stock clang's IR, which both back ends share.
  struct SharedIR {
    std::once_flag Emitted;
    std::optional<ScratchFile> File;
    std::string Failure;
  };

  bool usesStockIR() const { return Tools.SameIR && isCUDA(Path); }
  Expected<std::string>
  compile(Compiler Which, bool LineTables,
          const std::optional<std::string> &RecordPath = std::nullopt);
  Error save(Compiler Which, StringRef Extension, StringRef Contents) const;
  Error emitIR(bool LineTables);
  Expected<std::string> compileWithForkNvcc();
  Error compileAndMeasure(Compiler Which);
  Error measureKernels(Compiler Which, bool Relocatable);
  Expected<KernelMap> readKernels(const Assembly &Assembled) const;
  Error explainKernels();
  Error assembleWithLines(Compiler Which);
  void checkForkBuild();

  std::string Path;
  const Toolchain &Tools;
  const ComparisonOptions &Options;
  bool UsesForkNvcc;
  /// Why ptxfold-nvcc failed, if ptxfold-clang++ has taken its place.
  std::optional<std::string> Rejection;
  std::vector<std::string> Warnings;
  SharedIR IR, IRWithLines;
  PerCompiler<std::string> PTX, PTXWithLines;
  PerCompiler<bool> IsRelocatable = {};
  std::atomic<bool> AnyRelocatable = false;
  PerCompiler<KernelMap> Kernels, KernelsWithLines;
  PerCompiler<std::optional<std::string>> Failures;
  /// The keys are as in KernelMap.
  StringMap<Explanation> Explanations;
};

} // namespace

std::string Failure::describe() const {
  auto Names = map_range(Which, [](Compiler C) { return CompilerNames[C]; });
  return File + " failed with " + join(Names, " and ") + ": " + Message;
}

static std::string shortName(const std::string &Symbol) {
  ItaniumPartialDemangler Demangler;
  if (!StringRef(Symbol).starts_with("_Z") ||
      Demangler.partialDemangle(Symbol.c_str()) || !Demangler.isFunction())
    return Symbol;
  std::unique_ptr<char, decltype(&free)> Name(
      Demangler.getFunctionName(nullptr, nullptr), free);
  return Name.get();
}

/// Returns a name that a kernel has under every compiler. CUB and Thrust name
/// an inline namespace after a list of architectures that only nvcc defines.
static std::string pairingKey(const std::string &Symbol) {
  if (!StringRef(Symbol).starts_with("_Z"))
    return Symbol;
  static const Regex VersionNamespace("(CUB|THRUST)_[0-9]+_[A-Z0-9_]*::");
  std::string Key = demangle(Symbol);
  while (VersionNamespace.match(Key))
    Key = VersionNamespace.sub("", Key);
  return Key;
}

Error FileComparison::save(Compiler Which, StringRef Extension,
                           StringRef Contents) const {
  if (Options.SaveFolder.empty())
    return Error::success();
  return writeOutput(Options.SaveFolder + "/" + CompilerNames[Which].lower() +
                         "/" + sys::path::stem(Path) + Extension,
                     Contents);
}

Error FileComparison::emitIR(bool LineTables) {
  Expected<std::string> Bitcode = Tools.emitIR(Path, LineTables);
  if (!Bitcode)
    return Bitcode.takeError();
  if (!LineTables)
    if (Error Failure = save(Stock, ".bc", *Bitcode))
      return Failure;
  (LineTables ? IRWithLines : IR).File.emplace("bc", *Bitcode);
  return Error::success();
}

Expected<std::string>
FileComparison::compile(Compiler Which, bool LineTables,
                        const std::optional<std::string> &RecordPath) {
  if (Which == NVCC || !usesStockIR())
    return Tools.compile(Which, Path, LineTables, RecordPath);
  SharedIR &Input = LineTables ? IRWithLines : IR;
  std::call_once(Input.Emitted, [&] {
    if (Error Failure = emitIR(LineTables))
      Input.Failure = toString(std::move(Failure));
  });
  if (!Input.File)
    return createStringError(Input.Failure);
  return Tools.compileEmitted(Which, Input.File->path(), LineTables,
                              RecordPath);
}

/// A file that is written for clang can still be compared with stock.
Expected<std::string> FileComparison::compileWithForkNvcc() {
  Expected<std::string> Text =
      Tools.compileAsNvcc(Path, /*LineTables=*/false, &Warnings);
  if (Text)
    return Text;
  std::string Cause = toString(Text.takeError());
  std::optional<std::string> FromClang =
      expectedToOptional(compile(Fork, /*LineTables=*/false));
  if (!FromClang)
    return createStringError(Cause);
  UsesForkNvcc = false;
  Rejection = Cause;
  return *FromClang;
}

Error FileComparison::compileAndMeasure(Compiler Which) {
  Expected<std::string> Text = Which == Fork && UsesForkNvcc
                                   ? compileWithForkNvcc()
                                   : compile(Which, /*LineTables=*/false);
  if (Error Failure = std::move(Text).moveInto(PTX[Which]))
    return Failure;
  if (Error Failure = save(Which, ".ptx", PTX[Which]))
    return Failure;
  return measureKernels(Which, /*Relocatable=*/false);
}

Error FileComparison::measureKernels(Compiler Which, bool Relocatable) {
  Kernels[Which].clear();
  Expected<Assembly> Assembled = Tools.assemble(PTX[Which], Relocatable);
  if (!Assembled)
    return Assembled.takeError();
  IsRelocatable[Which] = Assembled->Relocatable;
  if (Assembled->Relocatable)
    AnyRelocatable = true;
  return readKernels(*Assembled).moveInto(Kernels[Which]);
}

static void addResources(const ResourceLog &Log, const MachineKernel &Kernel,
                         bool Relocatable, Metrics &Cost) {
  ResourceLog::Kernel Used = Log.Kernels.lookup(Kernel.Symbol);
  if (Used.Frames.empty())
    Used.Frames.emplace_back();
  Cost.Registers = Used.Registers;
  Cost.StackBytes = Used.Frames.front().Stack;
  if (Relocatable) {
    Used.Frames.truncate(1);
    for (StringRef Callee : Kernel.Callees)
      Cost.StackBytes +=
          Used.Frames.emplace_back(Log.Frames.lookup(Callee)).Stack;
  } else {
    Cost.StackBytes = std::max(Cost.StackBytes, Used.CumulativeStack);
  }
  for (const ResourceLog::Frame &Frame : Used.Frames)
    Cost.SpillBytes += Frame.spills();
}

Expected<FileComparison::KernelMap>
FileComparison::readKernels(const Assembly &Assembled) const {
  KernelMap Found;
  ResourceLog Log = ResourceLog::parse(Assembled.Log);
  for (MachineKernel &Kernel : parseListing(Assembled.Listing)) {
    Metrics Cost = measure(Kernel.Code);
    addResources(Log, Kernel, Assembled.Relocatable, Cost);
    Cost.Warps = GPULimits::of(Tools.Arch).residentWarps(Cost.Registers);
    std::string Key = pairingKey(Kernel.Symbol);
    Found[Key] = {std::move(Kernel), std::move(Cost)};
  }
  for (StringRef Symbol : Log.Kernels.keys())
    if (!Found.count(pairingKey(Symbol.str())))
      return createStringError("nvdisasm did not list the kernel " + Symbol);
  return Found;
}

/// Compiles once more, so that line tables cannot disturb what is measured.
Error FileComparison::explainKernels() {
  ScratchFile RecordFile("yaml");
  Error Outcome = compile(Fork, /*LineTables=*/true, RecordFile.path())
                      .moveInto(PTXWithLines[Fork]);
  Expected<std::string> Record =
      Outcome ? std::move(Outcome) : readFile(RecordFile.path());
  if (UsesForkNvcc) {
    // That writes no remarks, so they are those of ptxfold-clang++.
    if (!Record) {
      Warnings.push_back("there are no remarks, because ptxfold-clang++ "
                         "failed: " +
                         toString(Record.takeError()));
      Record = "";
    }
    if (Error Failure = Tools.compileAsNvcc(Path, /*LineTables=*/true)
                            .moveInto(PTXWithLines[Fork]))
      return Failure;
  }
  if (!Record)
    return Record.takeError();
  Expected<StringMap<Explanation>> Found = explain(PTXWithLines[Fork], *Record);
  if (!Found)
    return Found.takeError();
  for (const auto &[Symbol, Why] : *Found)
    Explanations[pairingKey(Symbol.str())].merge(Why);
  return Error::success();
}

Error FileComparison::assembleWithLines(Compiler Which) {
  if (Which != Fork)
    if (Error Failure =
            compile(Which, /*LineTables=*/true).moveInto(PTXWithLines[Which]))
      return Failure;
  Expected<Assembly> Assembled = Tools.assemble(
      PTXWithLines[Which], IsRelocatable[Which], /*LineTables=*/true);
  if (!Assembled)
    return Assembled.takeError();
  if (Error Failure = readKernels(*Assembled).moveInto(KernelsWithLines[Which]))
    return Failure;
  StringMap<std::string> Files = readFileTable(PTXWithLines[Which]);
  for (MeasuredKernel &Kernel : make_second_range(KernelsWithLines[Which]))
    for (Instruction &I : Kernel.Code)
      for (SourceLine &Origin : I.Origins)
        Origin.File = Files.lookup(sys::path::filename(Origin.File));
  return Error::success();
}

void FileComparison::build(Compiler Which) {
  Error Outcome = compileAndMeasure(Which);
  if (!Outcome && Options.Explain && Which == Fork)
    Outcome = explainKernels();
  if (Outcome)
    Failures[Which] = toString(std::move(Outcome));
}

void FileComparison::matchOtherBuilds(Compiler Which) {
  if (!AnyRelocatable || IsRelocatable[Which] || Kernels[Which].empty())
    return;
  if (Error Failure = measureKernels(Which, /*Relocatable=*/true))
    Failures[Which] = toString(std::move(Failure));
}

void FileComparison::linkLines(Compiler Which) {
  bool HasSource = any_of(Explanations, [](const auto &Function) {
    return !Function.second.Lines.empty();
  });
  if (Options.LinkLines && HasSource && !Failures[Which])
    if (Error Failure = assembleWithLines(Which))
      Failures[Which] = toString(std::move(Failure));
}

/// Moves each compiler's build of a kernel into Builds, and pairs their loops.
static void
takeBuilds(const std::string &Key,
           PerCompiler<std::map<std::string, MeasuredKernel>> &Kernels,
           PerCompiler<std::optional<MeasuredKernel>> &Builds) {
  for (Compiler Which : Compilers)
    if (auto Found = Kernels[Which].find(Key); Found != Kernels[Which].end())
      Builds[Which] = std::move(Found->second);
  for (std::optional<MeasuredKernel> &Build : Builds)
    if (Build && Builds[Fork])
      Build->Cost.pairMainLoop(Builds[Fork]->Cost);
}

void FileComparison::checkForkBuild() {
  if (Rejection && !Kernels[NVCC].empty())
    Failures[Fork] = Rejection;
  else if (Rejection)
    Warnings.push_back("PTXFold's build is from ptxfold-clang++, because "
                       "ptxfold-nvcc failed: " +
                       *Rejection);
  // Only a compiler with the same front end must have the same kernels.
  for (const auto &[Key, Build] : Kernels[UsesForkNvcc ? NVCC : Stock])
    if (!Failures[Fork] && !Kernels[Fork].count(Key))
      Failures[Fork] = "the output lacks the kernel " + Key;
}

void FileComparison::collect(Comparison &Result) {
  checkForkBuild();
  bool HasNvcc = !Kernels[NVCC].empty();
  for (auto &[Key, Build] : Kernels[Fork]) {
    if (!Kernels[Stock].count(Key) && !Kernels[NVCC].count(Key))
      continue;
    ComparedKernel &Kernel = Result.Kernels.emplace_back();
    Kernel.File = Path;
    Kernel.BuiltBy = UsesForkNvcc                     ? "ptxfold-nvcc"
                     : isCUDA(Path) && !usesStockIR() ? "ptxfold-clang++"
                                                      : "ptxfold-llc";
    Kernel.Relocatable = AnyRelocatable;
    Kernel.Name = shortName(Build.Symbol);
    takeBuilds(Key, Kernels, Kernel.Builds);
    takeBuilds(Key, KernelsWithLines, Kernel.BuildsWithLines);
    Kernel.Why = Explanations.lookup(Key);
    for (StringRef Callee : Kernel.Builds[Fork]->Callees)
      Kernel.Why.merge(Explanations.lookup(pairingKey(Callee.str())));
  }
  for (Compiler Which : Compilers) {
    if (!Failures[Which])
      continue;
    bool IsFatal =
        Which == Fork || (Which == Stock && (Failures[Fork] || !HasNvcc));
    if (Which != Stock && Failures[Which] == Failures[Which - 1])
      Result.Failures.back().Which.push_back(Which);
    else
      Result.Failures.push_back({Path, {Which}, *Failures[Which], IsFatal});
  }
  for (const std::string &Message : Warnings)
    Result.Warnings.push_back({Path, Message});
}

/// On a terminal, each line of progress replaces the last.
static void showProgress(size_t Done, size_t Total, StringRef Path,
                         Compiler Which) {
  bool Terminal = errs().is_displayed();
  if (Terminal)
    errs() << "\r\x1b[K";
  if (Terminal && Done == Total)
    return;
  errs() << '[' << Done << '/' << Total << "] " << CompilerNames[Which] << ": "
         << (Terminal ? Path.take_back(56) : Path) << (Terminal ? "" : "\n");
}

Comparison compareFiles(ArrayRef<std::string> Files, const Toolchain &Tools,
                        const ComparisonOptions &Options) {
  std::deque<FileComparison> Inputs;
  std::vector<std::pair<FileComparison *, Compiler>> Jobs;
  for (const std::string &Path : Files) {
    FileComparison &Input = Inputs.emplace_back(Path, Tools, Options);
    if (isCUDA(Path) && !Tools.Nvcc.empty())
      Jobs.emplace_back(&Input, NVCC);
    Jobs.emplace_back(&Input, Stock);
    Jobs.emplace_back(&Input, Fork);
  }

  std::mutex ProgressLock;
  size_t Done = 0;
  DefaultThreadPool Pool(hardware_concurrency(Options.Jobs));
  for (auto [Input, Which] : Jobs)
    Pool.async([&, Input = Input, Which = Which] {
      Input->build(Which);
      std::lock_guard Lock(ProgressLock);
      if (Options.ShowProgress)
        showProgress(++Done, Jobs.size(), Input->path(), Which);
    });
  Pool.wait();
  for (auto [Input, Which] : Jobs)
    Pool.async([Input = Input, Which = Which] {
      Input->matchOtherBuilds(Which);
      Input->linkLines(Which);
    });
  Pool.wait();

  Comparison Result;
  for (FileComparison &Input : Inputs)
    Input.collect(Result);
  return Result;
}

} // namespace ptxfold::compare
