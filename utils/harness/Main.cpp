//===- Main.cpp - Check kernels against their references ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The main program of ptxfold-benchmark and of each execution test. It checks
// kernels against the references that were linked with it, either in
// ptxfold-run's interpreter or on a GPU, where it also times them.
//
//===----------------------------------------------------------------------===//

#include "GPU.h"
#include "OutOfMemory.h"
#include "Trial.h"
#include "llvm/ADT/StringExtras.h"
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
  /// The sum over all kernels of log(first build's time / this build's time).
  double Logarithms = 0;
};

} // namespace

static void addModule(const std::string &Path, Build &Compiled) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    OrExit(createFileError(Path, File.getError()));
  std::shared_ptr<MemoryBuffer> PTX = std::move(*File);
  for (StringRef Rest : drop_begin(split(PTX->getBuffer(), ".entry "))) {
    std::string Kernel = getToken(Rest, " (\n").first.str();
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

/// Returns the median milliseconds on a GPU, and 0 on the CPU.
static Expected<double> runAndVerify(const Trial &T, const Build &Compiled) {
  constexpr unsigned TimedLaunches = 21;
  Launch L = T.request();
  auto Found = Compiled.Modules.find(L.Kernel);
  if (Found == Compiled.Modules.end())
    return createStringError("no .ptx file has this kernel");
  const MemoryBuffer &PTX = *Found->second;

  double Milliseconds = 0;
  if (UseGPU) {
    // A GPU that is missing or has faulted will not run the next kernel either.
    GPUReport Report =
        OrExit(runOnGPU(PTX.getBuffer().str(), L, TimedLaunches));
    static std::once_flag Named;
    std::call_once(Named, [&] { errs() << "On " << Report.Device << '\n'; });
    sort(Report.Milliseconds);
    Milliseconds = Report.Milliseconds[TimedLaunches / 2];
  } else {
    Expected<Program> Parsed =
        Program::parse(PTX.getBuffer(), PTX.getBufferIdentifier());
    if (Error Failure =
            Parsed ? Parsed->run(L).takeError() : Parsed.takeError())
      return Failure;
  }
  if (Error Wrong = T.verify(L))
    return Wrong;
  return Milliseconds;
}

/// Prints one row of the table. Returns whether every build was right.
static bool runKernel(const Trial &T, MutableArrayRef<Build> Builds) {
  StringRef Kernel = T.request().Kernel;
  std::string Row = formatv("{0,-24}", Kernel);
  SmallVector<double> Times;
  for (const Build &Compiled : Builds) {
    Expected<double> Time = runAndVerify(T, Compiled);
    if (!Time) {
      WithColor::error(errs(), ToolName) << Compiled.Name << ": " << Kernel
                                         << ": " << Time.takeError() << '\n';
      Row += formatv("{0,15}", "FAILED");
      continue;
    }
    Times.push_back(*Time);
    Row += UseGPU ? formatv("{0,12:f4} ms", *Time).str()
                  : formatv("{0,15}", "ok").str();
  }
  (outs() << Row << '\n').flush();
  if (Times.size() != Builds.size())
    return false;
  if (UseGPU)
    for (auto [Compiled, Time] : zip(Builds, Times))
      Compiled.Logarithms += std::log(Times.front() / Time);
  return true;
}

int main(int Argc, char **Argv) {
  ToolName = sys::path::filename(Argv[0]);
  OrExit.setBanner(ToolName.str() + ": error: ");
  reportOutOfMemory(ToolName, "running the kernels");
  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << ToolName << ": PTXFold " PTXFOLD_VERSION "\n";
  });
  cl::ParseCommandLineOptions(Argc, Argv, Overview);

  SmallVector<Build> Builds = to_vector_of<Build>(map_range(Inputs, readBuild));
  auto Chosen = make_filter_range(Trial::references(), [](const auto &Entry) {
    return StringRef(Entry.first).contains(Pattern);
  });
  if (Chosen.empty())
    OrExit(createStringError("no kernel's name contains '" + Pattern + "'"));

  outs() << formatv("{0,-24}", "kernel");
  for (const Build &Compiled : Builds)
    outs() << formatv(" {0,14}", Compiled.Name);
  (outs() << '\n').flush();
  unsigned Right = 0, Wrong = 0;
  for (const auto &[Kernel, Compute] : Chosen)
    ++(runKernel(Trial(Kernel, Compute, UseGPU), Builds) ? Right : Wrong);

  outs() << formatv("{0} right, {1} failed\n", Right, Wrong);
  if (UseGPU && Right != 0)
    for (const Build &Other : drop_begin(Builds))
      outs() << formatv("Geometric mean of times, {0} / {1}: {2:f3}\n",
                        Builds.front().Name, Other.Name,
                        std::exp(Other.Logarithms / Right));
  return Wrong != 0;
}
