//===- Main.cpp - Check kernels against their references ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The main program of ptxfold-benchmark and of each execution test. It checks
// kernels against the references that were linked with it, either in
// ptxfold-run's interpreter or on a GPU, where it also times them. A kernel's
// twin must give the same results, and is not timed.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/GPU.h"
#include "PTXFold/Twins.h"
#include "ToolSupport/CommandLine.h"
#include "ToolSupport/OutOfMemory.h"
#include "Toolkit/Interface.h"
#include "Trial.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include <mutex>

using namespace llvm;
using namespace ptxfold;
using harness::Trial;

static constexpr char Overview[] =
    "checks kernels against their references, and on a GPU times them.\n\n"
    "Each FILE-OR-FOLDER has one compiler's PTX. ptxfold-compare --save "
    "writes\n"
    "such folders.\n";

static cl::OptionCategory Category("Options");
static cl::list<std::string> Inputs(cl::Positional, cl::OneOrMore,
                                    cl::desc("FILE-OR-FOLDER..."),
                                    cl::cat(Category));
static cl::opt<bool>
    UseGPU("gpu", cl::cat(Category),
           cl::desc("Run large inputs on a GPU, and report median times"));
static cl::opt<std::string>
    Pattern("kernel", cl::cat(Category), cl::value_desc("text"),
            cl::desc("Only the kernels whose names contain this"));

static StringRef ToolName;
static ExitOnError OrExit;

namespace {

/// One compiler's output.
struct Build {
  std::string Name;
  /// The file that defines each kernel.
  std::map<std::string, std::shared_ptr<MemoryBuffer>> Modules;
  /// The kind of each kernel's twin, if it has one.
  std::map<std::string, const twins::TwinKind *> Twins;
  /// For each kernel that every build got right, the first build's time divided
  /// by this build's.
  std::map<std::string, double> Ratios;
};

} // namespace

static void addModule(const std::string &Path, Build &Compiled) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    OrExit(createFileError(Path, File.getError()));
  std::shared_ptr<MemoryBuffer> PTX = std::move(*File);
  std::vector<std::string> Kernels =
      Interface::parse(PTX->getBuffer()).kernels();
  auto Exists = [&](StringRef Name) { return is_contained(Kernels, Name); };
  StringSet<> Twins;
  for (const std::string &Kernel : Kernels)
    if (const twins::TwinKind *Kind = twins::findTwin(Kernel, Exists)) {
      Compiled.Twins[Kernel] = Kind;
      Twins.insert(twinName(Kernel, *Kind));
    }
  for (const std::string &Kernel : Kernels) {
    if (Twins.contains(Kernel))
      continue;
    if (!Trial::references().count(Kernel))
      OrExit(
          createStringError(Twine(Path) + ": " + Kernel + " has no reference"));
    Compiled.Modules[Kernel] = PTX;
  }
}

static Build readBuild(StringRef Path) {
  Build Compiled{sys::path::filename(Path.rtrim('/')).str()};
  if (!sys::fs::is_directory(Path)) {
    addModule(Path.str(), Compiled);
    return Compiled;
  }
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry(Path, Failure), End;
       !Failure && Entry != End; Entry.increment(Failure))
    if (sys::path::extension(Entry->path()) == ".ptx")
      addModule(Entry->path(), Compiled);
  if (Failure)
    OrExit(createFileError(Path, Failure));
  return Compiled;
}

static Error interpret(const Trial &T, Launch L, const MemoryBuffer &PTX) {
  Expected<Program> Parsed =
      Program::parse(PTX.getBuffer(), PTX.getBufferIdentifier());
  if (Error Failure = Parsed ? Parsed->run(L).takeError() : Parsed.takeError())
    return Failure;
  return T.verify(L);
}

static Error checkTwin(const Trial &T, const twins::TwinKind &Kind,
                       const MemoryBuffer &PTX) {
  Launch L =
      T.request().merged(twinName(T.request().Kernel, Kind), Kind.Copies);
  if (!UseGPU)
    return interpret(T, std::move(L), PTX);
  if (Error Failure = runOnGPU(PTX.getBuffer(), L, 0).takeError())
    return Failure;
  return T.verify(L);
}

/// Returns the median milliseconds of each build on a GPU, and 0 on the CPU. A
/// build that fails is reported, and has no time.
static SmallVector<std::optional<double>> runBuilds(const Trial &T,
                                                    ArrayRef<Build> Builds) {
  const std::string &Kernel = T.request().Kernel;
  SmallVector<std::optional<double>> Times(Builds.size());
  auto Record = [&](size_t Index, Error Wrong) {
    if (!Wrong)
      Times[Index] = 0;
    else
      WithColor::error(errs(), ToolName)
          << Builds[Index].Name << ": " << Kernel << ": "
          << toString(std::move(Wrong)) << '\n';
  };

  SmallVector<size_t> Present;
  SmallVector<StringRef> Modules;
  for (auto [Index, Compiled] : enumerate(Builds)) {
    auto Found = Compiled.Modules.find(Kernel);
    if (Found == Compiled.Modules.end()) {
      Record(Index, createStringError("no .ptx file has this kernel"));
      continue;
    }
    if (auto Twin = Compiled.Twins.find(Kernel); Twin != Compiled.Twins.end())
      if (Error Wrong = checkTwin(T, *Twin->second, *Found->second)) {
        Record(Index,
               createStringError("its twin: " + toString(std::move(Wrong))));
        continue;
      }
    if (!UseGPU) {
      Record(Index, interpret(T, T.request(), *Found->second));
    } else {
      Present.push_back(Index);
      Modules.push_back(Found->second->getBuffer());
    }
  }
  if (Modules.empty())
    return Times;

  constexpr unsigned Rounds = 21;
  Launch L = T.request();
  // A GPU that is missing or has faulted will not run the next kernel either.
  ExitOnError OrStop((ToolName + ": error: " + Kernel + ": ").str());
  GPUReport Report = OrStop(compareOnGPU(Modules, L, Rounds, [&](size_t Turn) {
    Record(Present[Turn], T.verify(L));
  }));
  static std::once_flag Named;
  std::call_once(Named, [&] { errs() << "On " << Report.Device << '\n'; });
  for (auto [Index, Milliseconds] : zip(Present, Report.Milliseconds))
    if (Times[Index])
      Times[Index] = Milliseconds;
  return Times;
}

/// Prints one row of the table. Returns whether every build was right.
static bool runKernel(const Trial &T, MutableArrayRef<Build> Builds) {
  const std::string &Kernel = T.request().Kernel;
  SmallVector<std::optional<double>> Times = runBuilds(T, Builds);
  outs() << formatv("{0,-24}", Kernel);
  for (std::optional<double> Time : Times)
    if (Time && UseGPU)
      outs() << formatv("{0,12:f4} ms", *Time);
    else
      outs() << formatv("{0,15}", Time ? "ok" : "FAILED");
  (outs() << '\n').flush();
  if (is_contained(Times, std::nullopt))
    return false;
  if (UseGPU)
    for (auto [Compiled, Time] : zip(Builds, Times))
      Compiled.Ratios[Kernel] = *Times.front() / *Time;
  return true;
}

static double geometricMean(const Build &Compiled) {
  double Logarithms = 0;
  for (double Ratio : make_second_range(Compiled.Ratios))
    Logarithms += std::log(Ratio);
  return std::exp(Logarithms / Compiled.Ratios.size());
}

/// The last build is the first one again.
static void printMeans(ArrayRef<Build> Builds) {
  StringRef First = Builds.front().Name;
  for (const Build &Other : Builds.drop_front().drop_back())
    outs() << formatv("Geometric mean of times, {0} / {1}: {2:f3}\n", First,
                      Other.Name, geometricMean(Other));

  auto Gap = [](const auto &Entry) {
    return std::max(Entry.second, 1 / Entry.second) - 1;
  };
  const auto &Ratios = Builds.back().Ratios;
  auto Worst = max_element(
      Ratios, [&](const auto &A, const auto &B) { return Gap(A) < Gap(B); });
  outs() << formatv("Noise, {0} / {0} again: {1:f3}; the widest gap is {2:p1} "
                    "({3})\n",
                    First, geometricMean(Builds.back()), Gap(*Worst),
                    Worst->first);
}

/// A set is run if an input has any of its kernels. If the inputs have none at
/// all, every kernel is run, and so is reported as missing.
static StringSet<> findSets(ArrayRef<Build> Builds) {
  StringSet<> Sets;
  for (const Build &Compiled : Builds)
    for (const std::string &Kernel : make_first_range(Compiled.Modules))
      Sets.insert(Trial::references().at(Kernel).Set);
  if (Sets.empty())
    for (const Trial::Reference &Host : make_second_range(Trial::references()))
      Sets.insert(Host.Set);
  return Sets;
}

int main(int Argc, char **Argv) {
  ToolName = sys::path::filename(Argv[0]);
  OrExit.setBanner(ToolName.str() + ": error: ");
  reportOutOfMemory(ToolName, "running the kernels");
  parseOptions(ToolName, Category, Argc, Argv, Overview);

  SmallVector<Build> Builds = to_vector_of<Build>(map_range(Inputs, readBuild));
  StringSet<> Sets = findSets(Builds);
  if (UseGPU)
    Builds.push_back({Builds.front().Name + " again", Builds.front().Modules});
  auto Chosen = make_filter_range(Trial::references(), [&](const auto &Entry) {
    return StringRef(Entry.first).contains(Pattern) &&
           Sets.contains(Entry.second.Set);
  });
  if (Chosen.empty())
    OrExit(createStringError("no kernel's name contains '" + Pattern + "'"));

  outs() << formatv("{0,-24}", "kernel");
  for (const Build &Compiled : Builds)
    outs() << formatv(" {0,14}", Compiled.Name);
  (outs() << '\n').flush();
  unsigned Right = 0, Wrong = 0;
  for (const auto &[Kernel, Host] : Chosen)
    ++(runKernel(Trial(Kernel, Host, UseGPU), Builds) ? Right : Wrong);

  outs() << formatv("{0} right, {1} failed\n", Right, Wrong);
  if (UseGPU && Right != 0)
    printMeans(Builds);
  return Wrong != 0;
}
