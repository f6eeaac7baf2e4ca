//===- Comparison.cpp - Every kernel under every compiler -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One job for each file and compiler. A job that fails stops no other.
//
//===----------------------------------------------------------------------===//

#include "Comparison.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/raw_ostream.h"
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
  void collect(Comparison &Result);

private:
  bool usesStockIR() const { return Tools.SameIR && isCUDA(Path); }
  Expected<std::string> compile(Compiler Which);
  Error save(Compiler Which, StringRef Extension, StringRef Contents) const;
  Error emitIR();
  Error measureKernels(Compiler Which);
  Error explainKernels();

  std::string Path;
  const Toolchain &Tools;
  const ComparisonOptions &Options;
  std::once_flag IREmitted;
  std::optional<ScratchFile> IR;
  std::string IRFailure;
  /// By demangled name: compilers mangle internal kernels differently.
  PerCompiler<std::map<std::string, MeasuredKernel>> Kernels;
  PerCompiler<std::optional<std::string>> Failures;
  StringMap<Explanation> Explanations;
};

} // namespace

std::string Failure::describe() const {
  auto Names = map_range(Which, [](Compiler C) { return CompilerNames[C]; });
  return File + " failed with " + join(Names, " and ") + ": " + Message;
}

/// The number before the first " <Unit>" in Text, or 0.
static unsigned findAmount(StringRef Text, StringRef Unit) {
  size_t End = Text.find((" " + Unit).str());
  unsigned Amount = 0;
  if (End != StringRef::npos)
    to_integer(Text.take_front(End).rsplit(' ').second, Amount);
  return Amount;
}

/// By kernel, the part of ptxas's log about it and its callees.
static StringMap<StringRef> splitLog(StringRef Log) {
  StringMap<StringRef> Parts;
  for (StringRef Part : drop_begin(split(Log, "Compiling entry function '")))
    Parts.insert(Part.split('\''));
  return Parts;
}

static void readResources(StringRef Log, Metrics &Cost) {
  Cost.Registers = findAmount(Log, "registers");
  Cost.StackBytes = std::max(findAmount(Log, "bytes stack frame"),
                             findAmount(Log, "bytes cumulative stack size"));
  for (StringRef Line : split(Log, '\n'))
    Cost.SpillBytes += findAmount(Line, "bytes spill stores") +
                       findAmount(Line, "bytes spill loads");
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

/// The same for a kernel under every compiler. CUB and Thrust name an inline
/// namespace after a list of architectures that only nvcc defines.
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

Error FileComparison::measureKernels(Compiler Which) {
  Expected<std::string> PTX = compile(Which);
  if (!PTX)
    return PTX.takeError();
  if (Error Failure = save(Which, ".ptx", *PTX))
    return Failure;
  Expected<Assembly> Assembled = Tools.assemble(*PTX);
  if (!Assembled)
    return Assembled.takeError();

  StringMap<StringRef> Logs = splitLog(Assembled->Log);
  for (MachineKernel &Kernel : parseListing(Assembled->Listing)) {
    Metrics Cost = measure(Kernel.Code);
    readResources(Logs.lookup(Kernel.Symbol), Cost);
    std::string Key = pairingKey(Kernel.Symbol);
    Kernels[Which][Key] = {std::move(Kernel), Cost};
  }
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
  Expected<std::string> PTX = Tools.compile(
      Fork, IRWithLines ? IRWithLines->path() : Path, RecordFile.path());
  if (!PTX)
    return PTX.takeError();
  Expected<std::string> Record = readFile(RecordFile.path());
  if (!Record)
    return Record.takeError();
  return explain(*PTX, *Record).moveInto(Explanations);
}

void FileComparison::build(Compiler Which) {
  Error Outcome = measureKernels(Which);
  if (!Outcome && Options.Explain && Which == Fork)
    Outcome = explainKernels();
  if (Outcome)
    Failures[Which] = toString(std::move(Outcome));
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

  Comparison Result;
  for (FileComparison &Input : Inputs)
    Input.collect(Result);
  return Result;
}

} // namespace ptxfold::compare
