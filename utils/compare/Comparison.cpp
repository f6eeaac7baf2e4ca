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
#include "Resources.h"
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

namespace ptxfold::compare {
namespace {

/// The jobs of one file. Different jobs may run at once.
class FileComparison {
public:
  FileComparison(std::string Path, const Toolchain &Tools,
                 const ComparisonOptions &Options)
      : Path(std::move(Path)), Tools(Tools), Options(Options) {}

  const std::string &path() const { return Path; }
  void build(Compiler Which);
  /// After all builds: if any is relocatable, assembles this one so too, since
  /// the two kinds of machine code cannot be compared.
  void matchOtherBuilds(Compiler Which);
  void collect(Comparison &Result);

private:
  bool usesStockIR() const { return Tools.SameIR && isCUDA(Path); }
  Expected<std::string> compile(Compiler Which);
  Error save(Compiler Which, StringRef Extension, StringRef Contents) const;
  Error emitIR();
  Error compileAndMeasure(Compiler Which);
  Error measureKernels(Compiler Which, bool Relocatable);
  Error explainKernels();

  std::string Path;
  const Toolchain &Tools;
  const ComparisonOptions &Options;
  std::once_flag IREmitted;
  std::optional<ScratchFile> IR;
  std::string IRFailure;
  PerCompiler<std::string> PTX;
  PerCompiler<bool> IsRelocatable = {};
  std::atomic<bool> AnyRelocatable = false;
  /// The key is the demangled name, because compilers mangle internal kernels
  /// differently.
  PerCompiler<std::map<std::string, MeasuredKernel>> Kernels;
  PerCompiler<std::optional<std::string>> Failures;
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
  return writeFile(Options.SaveFolder + "/" + CompilerNames[Which].lower() +
                       "/" + sys::path::stem(Path) + Extension,
                   Contents);
}

Error FileComparison::emitIR() {
  Expected<std::string> Bitcode = Tools.emitIR(Path);
  if (!Bitcode)
    return Bitcode.takeError();
  if (Error Failure = save(Stock, ".bc", *Bitcode))
    return Failure;
  IR.emplace("bc", *Bitcode);
  return Error::success();
}

Expected<std::string> FileComparison::compile(Compiler Which) {
  if (Which == NVCC || !usesStockIR())
    return Tools.compile(Which, Path);
  std::call_once(IREmitted, [&] {
    if (Error Failure = emitIR())
      IRFailure = toString(std::move(Failure));
  });
  if (!IR)
    return createStringError(IRFailure);
  return Tools.compile(Which, IR->path());
}

Error FileComparison::compileAndMeasure(Compiler Which) {
  if (Error Failure = compile(Which).moveInto(PTX[Which]))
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

  ResourceLog Log(Assembled->Log, Assembled->Relocatable);
  for (MachineKernel &Kernel : parseListing(Assembled->Listing)) {
    Metrics Cost = measure(Kernel.Code);
    Log.read(Kernel, Cost);
    std::string Key = pairingKey(Kernel.Symbol);
    Kernels[Which][Key] = {std::move(Kernel), Cost};
  }
  for (StringRef Symbol : Log.kernels())
    if (!Kernels[Which].count(pairingKey(Symbol.str())))
      return createStringError("nvdisasm did not list the kernel " + Symbol);
  return Error::success();
}

/// Compiles once more, so that line tables cannot disturb what is measured.
Error FileComparison::explainKernels() {
  std::optional<ScratchFile> IRWithLines;
  if (usesStockIR()) {
    Expected<std::string> Bitcode = Tools.emitIR(Path, /*LineTables=*/true);
    if (!Bitcode)
      return Bitcode.takeError();
    IRWithLines.emplace("bc", *Bitcode);
  }
  ScratchFile RecordFile("yaml");
  Expected<std::string> WithLines = Tools.compile(
      Fork, IRWithLines ? IRWithLines->path() : Path, RecordFile.path());
  if (!WithLines)
    return WithLines.takeError();
  Expected<std::string> Record = readFile(RecordFile.path());
  if (!Record)
    return Record.takeError();
  return explain(*WithLines, *Record).moveInto(Explanations);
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

void FileComparison::collect(Comparison &Result) {
  for (auto &[Key, Build] : Kernels[Stock]) {
    if (!Kernels[Fork].count(Key)) {
      if (!Failures[Fork])
        Failures[Fork] = "the output lacks the kernel " + Key;
      continue;
    }
    ComparedKernel &Kernel = Result.Kernels.emplace_back();
    Kernel.File = Path;
    Kernel.Relocatable = AnyRelocatable;
    Kernel.Name = shortName(Build.Symbol);
    for (Compiler Which : Compilers)
      if (auto Found = Kernels[Which].find(Key); Found != Kernels[Which].end())
        Kernel.Builds[Which] = std::move(Found->second);
    Kernel.Why = Explanations.lookup(Kernel.Builds[Fork]->Symbol);
    for (StringRef Callee : Kernel.Builds[Fork]->Callees)
      Kernel.Why.merge(Explanations.lookup(Callee));
  }
  for (Compiler Which : Compilers) {
    if (!Failures[Which])
      continue;
    if (Which != Stock && Failures[Which] == Failures[Which - 1])
      Result.Failures.back().Which.push_back(Which);
    else
      Result.Failures.push_back({Path, {Which}, *Failures[Which]});
  }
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
    Pool.async(
        [Input = Input, Which = Which] { Input->matchOtherBuilds(Which); });
  Pool.wait();

  Comparison Result;
  for (FileComparison &Input : Inputs)
    Input.collect(Result);
  return Result;
}

} // namespace ptxfold::compare
