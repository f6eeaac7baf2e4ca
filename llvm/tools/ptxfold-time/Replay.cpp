//===- Replay.cpp - Runs saved launches with both builds ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A replay loads three modules: nvcc's, nvcc's again, and PTXFold's. The second
// shows how far a build differs from itself, in its results and in its time. If
// the program launched a twin, that has a fourth. All work on one image at one
// address, which is restored before every launch. Each module has its own
// variables, which are copied in and out.
//
//===----------------------------------------------------------------------===//

#include "Replay.h"
#include "Interpreter/Timer.h"
#include "Results.h"
#include "ToolSupport/Files.h"
#include "Toolkit/CUDA.h"
#include "Toolkit/Children.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FormatVariadic.h"
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::timing;

/// How often each build may go first. It must be equally often for all.
static constexpr unsigned TurnChoices[] = {7, 5, 3, 1};
/// The most GPU time for the rounds of one launch, unless one turn takes
/// longer.
static constexpr float BudgetMilliseconds = 2000;
/// How often nvcc's build must repeat its results for a difference to count.
static constexpr unsigned Repeats = 3;

namespace {

/// Says whose fault it is if the process fails.
enum class Stage { Preparing, RunningTheirs, RunningOurs, RunningTwin, Timing };

struct Build {
  cu::Module Module = nullptr;
  cu::Function Kernel = nullptr;
  /// The address of each part of the image, as this build sees it.
  std::vector<uint64_t> Addresses;
  /// A copy of the image before the launch.
  cu::Address Original = 0;
  std::vector<std::string> Arguments;
};

class Replay {
public:
  Replay(const Session &S, const SavedLaunch &L, Stage &Now)
      : S(S), L(L), Now(Now), Memory(L.Regions),
        Builds(L.Twin.empty() ? Twin : Twin + 1) {}

  /// After a failure of either, the process can no longer use the GPU.
  Error check(Outcome &Found);
  Error time(Outcome &Found);

private:
  enum { Theirs, TheirsAgain, Ours, Twin };

  Error openGPU(std::string &Name);
  bool isTwin(const Build &B) const { return &B - Builds.data() == Twin; }
  Error load(Build &B, StringRef Extension);
  void placeVariables();
  Error upload();
  void forEachVariable(
      const Build &B,
      function_ref<void(cu::Address, uint64_t Offset, uint64_t Size)> Visit);
  void restore(const Build &B);
  void launch(Build &B);
  Expected<std::string> resultsOf(Build &B);
  Error compare(Outcome &Found);

  const Session &S;
  const SavedLaunch &L;
  Stage &Now;
  Driver CUDA;
  Image Memory;
  cu::Address Base = 0;
  std::vector<Build> Builds;
};

/// Lives in memory that the replaying process shares with its parent.
struct Progress {
  size_t Done = 0;
  bool Finished = false;
  Stage Now = Stage::Preparing;

  bool finished() const { return Finished; }
};

} // namespace

/// The program may have had other GPUs visible, or in another order.
Error Replay::openGPU(std::string &Name) {
  int Count = 0;
  CUDA.call(cu::Init, 0);
  CUDA.call(cu::DeviceGetCount, &Count);
  for (int Ordinal = 0; Ordinal < Count; ++Ordinal) {
    int Device = 0;
    cu::UUID GPU = {};
    CUDA.call(cu::DeviceGet, &Device, Ordinal);
    CUDA.call(cu::DeviceGetUuid, &GPU, Device);
    if (toHex(GPU) != L.GPU)
      continue;
    Name = CUDA.openDevice(Device);
    CUDA.call(cu::CtxSetLimit, cu::StackSize, L.StackBytes);
    return CUDA.error();
  }
  return CUDA.failed()
             ? CUDA.error()
             : createStringError("its GPU is not visible to ptxfold-time");
}

static Expected<std::string> readDeviceRuntime() {
  std::string Folder = findToolkit().Libraries;
  // Debian's toolkit is spread over /usr.
  for (const char *Below : {"", "/x86_64-linux-gnu", "/aarch64-linux-gnu"})
    if (auto Archive =
            expectedToOptional(readFile(Folder + Below + "/libcudadevrt.a")))
      return std::move(*Archive);
  return createStringError("its program links libcudadevrt.a; set CUDA_PATH to "
                           "the toolkit that has it");
}

Error Replay::load(Build &B, StringRef Extension) {
  std::vector<std::string> Fatbins;
  for (const std::string &Marker : L.Units) {
    Expected<std::string> Text = S.read(Marker + Extension);
    std::vector<char> Bytes;
    if (Error Failure = Text ? decodeBase64(*Text, Bytes) : Text.takeError())
      return Failure;
    Fatbins.emplace_back(Bytes.begin(), Bytes.end());
  }
  std::string Library;
  if (L.NeedsDeviceRuntime)
    if (Error Failure = readDeviceRuntime().moveInto(Library))
      return Failure;
  B.Module = L.Relocatable ? CUDA.linkModule(Fatbins, Library)
                           : CUDA.loadModule(Fatbins.front().data());
  CUDA.call(cu::ModuleGetFunction, &B.Kernel, B.Module,
            (isTwin(B) ? L.Twin : L.Kernel).c_str());

  // What was fixed when the kernel was compiled must not be set again.
  int Current = 0;
  for (auto [Kind, Value] : L.Attributes) {
    CUDA.call(cu::FuncGetAttribute, &Current, Kind, B.Kernel);
    if (Current != Value)
      CUDA.call(cu::FuncSetAttribute, B.Kernel, Kind, Value);
  }
  CUDA.call(cu::FuncGetAttribute, &Current, cu::MaxDynamicShared, B.Kernel);
  if (int64_t(L.SharedBytes) > Current)
    CUDA.call(cu::FuncSetAttribute, B.Kernel, cu::MaxDynamicShared,
              L.SharedBytes);
  return CUDA.error();
}

/// A variable that one build lacks is a constant which that build has folded.
/// Such a variable stays in the image, for any pointers to it.
void Replay::placeVariables() {
  for (Build &B : Builds)
    B.Addresses = Memory.addressesAt(Base);
  for (auto [Index, Part] : enumerate(Memory.parts())) {
    const Region &Saved = Part.Saved;
    SmallVector<cu::Address> Homes;
    for (const Build &B : Builds) {
      cu::Address Home = 0;
      size_t Size = 0;
      if (!Saved.Variable.empty() &&
          !Driver::attempt(cu::ModuleGetGlobal, &Home, &Size, B.Module,
                           Saved.Variable.c_str()) &&
          Size == Saved.Size)
        Homes.push_back(Home);
    }
    if (Homes.size() == Builds.size())
      for (auto [B, Home] : zip_equal(Builds, Homes))
        B.Addresses[Index] = Home;
  }
}

Error Replay::upload() {
  size_t Free = 0, Total = 0;
  CUDA.call(cu::MemGetInfo, &Free, &Total);
  if (!CUDA.failed() && Free / 2 < Memory.size())
    return createStringError(
        formatv("it needs {0} MiB of GPU memory, and {1} MiB are free",
                divideCeil(2 * Memory.size(), 1 << 20), Free >> 20)
            .str());
  Base = alignTo(CUDA.allocate(Memory.size() + Image::Alignment),
                 Image::Alignment);
  placeVariables();

  Expected<std::string> Bytes = Memory.read(S);
  if (!Bytes)
    return Bytes.takeError();
  std::vector<uint64_t> Saved = Memory.savedAddresses();
  ArrayRef<uint64_t> Current = Saved;
  cu::Address Original = 0;
  for (Build &B : Builds) {
    // The builds share one copy, unless it has pointers to their variables.
    if (Memory.relocate(*Bytes, Current, B.Addresses) || !Original) {
      Original = CUDA.allocate(Bytes->size());
      CUDA.call(cu::MemcpyHtoD, Original, Bytes->data(), Bytes->size());
    }
    B.Original = Original;
    Current = B.Addresses;
    for (const std::string &Argument : L.Arguments)
      Memory.relocate(B.Arguments.emplace_back(fromHex(Argument)), Saved,
                      B.Addresses);
  }
  return CUDA.error();
}

/// Visits the parts of the image that are in \p B's module.
void Replay::forEachVariable(
    const Build &B, function_ref<void(cu::Address, uint64_t, uint64_t)> Visit) {
  for (auto [Part, Address] : zip_equal(Memory.parts(), B.Addresses))
    if (Address != Base + Part.Offset)
      Visit(Address, Part.Offset, Part.Saved.Size);
}

void Replay::restore(const Build &B) {
  CUDA.call(cu::MemcpyDtoDAsync, Base, B.Original, Memory.size(), nullptr);
  forEachVariable(B, [&](cu::Address Home, uint64_t Offset, uint64_t Size) {
    CUDA.call(cu::MemcpyDtoDAsync, Home, B.Original + Offset, Size, nullptr);
  });
}

void Replay::launch(Build &B) {
  SmallVector<cu::LaunchAttribute, 2> Attributes;
  if (L.Cooperative)
    Attributes.push_back({cu::Cooperative, {1}});
  if (!L.Cluster.empty())
    Attributes.push_back(
        {cu::ClusterShape, {L.Cluster[0], L.Cluster[1], L.Cluster[2]}});
  cu::LaunchConfig Config = {{L.Grid[0], L.Grid[1], L.Grid[2]},
                             {L.Block[0], L.Block[1], L.Block[2]},
                             L.SharedBytes,
                             /*Queue=*/nullptr,
                             Attributes.data(),
                             unsigned(Attributes.size())};
  SmallVector<void *> Pointers;
  for (std::string &Argument : B.Arguments)
    Pointers.push_back(Argument.data());
  unsigned Width = L.Grid[0];
  if (isTwin(B)) {
    Config.Grid[0] = divideCeil(Width, L.Copies);
    Pointers.push_back(&Width);
  }
  CUDA.call(cu::LaunchKernelEx, &Config, B.Kernel,
            Pointers.empty() ? nullptr : Pointers.data(), nullptr);
}

/// Returns the image after one launch, in a form that is the same for all
/// builds: with their variables, and the pointers to those, moved into it.
Expected<std::string> Replay::resultsOf(Build &B) {
  restore(B);
  CUDA.call(cu::CtxSynchronize);
  if (Error Failure = CUDA.error())
    return Failure;
  Now = isTwin(B)             ? Stage::RunningTwin
        : &B == &Builds[Ours] ? Stage::RunningOurs
                              : Stage::RunningTheirs;
  alarm(S.settings().TimeLimit);
  launch(B);
  CUDA.call(cu::CtxSynchronize);
  alarm(0);
  if (Error Failure = CUDA.error())
    return Failure;
  Now = Stage::Preparing;

  std::string Bytes(Memory.size(), 0);
  CUDA.call(cu::MemcpyDtoH, Bytes.data(), Base, Bytes.size());
  forEachVariable(B, [&](cu::Address Home, uint64_t Offset, uint64_t Size) {
    CUDA.call(cu::MemcpyDtoH, &Bytes[Offset], Home, Size);
  });
  if (Error Failure = CUDA.error())
    return Failure;
  Memory.relocate(Bytes, B.Addresses, Memory.addressesAt(Base));
  return Bytes;
}

Error Replay::compare(Outcome &Found) {
  Expected<std::string> Reference = resultsOf(Builds[Theirs]);
  if (!Reference)
    return Reference.takeError();
  Difference Last;
  auto Compare = [&](Build &B) -> Error {
    Expected<std::string> Results = resultsOf(B);
    if (Results)
      Last = compareResults(Memory, *Reference, *Results, L.Floats);
    return Results.takeError();
  };
  for (Build &B : drop_begin(Builds, Ours)) {
    if (Error Failure = Compare(B))
      return Failure;
    Found.Result = std::max(Found.Result, Last.Kind);
    if (Last.Kind == Verdict::Different) {
      Found.Detail = (isTwin(B) ? "the twin differs from nvcc's build "
                                : "the builds differ ") +
                     Last.Where;
      break;
    }
  }
  if (Found.Result != Verdict::Different)
    return Error::success();

  for (unsigned Run = 0; Run < Repeats; ++Run) {
    if (Error Failure = Compare(Builds[TheirsAgain]))
      return Failure;
    if (Last.Kind == Verdict::Different) {
      Found.Result = Verdict::Unstable;
      Found.Detail = "two runs of nvcc's build differ " + Last.Where;
      break;
    }
  }
  return Error::success();
}

Error Replay::time(Outcome &Found) {
  Now = Stage::Timing;
  unsigned Count = Builds.size();
  auto Time = [&](unsigned Rounds) {
    alarm(S.settings().TimeLimit * Rounds * Count);
    return timeInRotation(
        CUDA, Count, Rounds, [&](size_t Index) { restore(Builds[Index]); },
        [&](size_t Index) { launch(Builds[Index]); });
  };
  // This round also brings the GPU's clocks up, after the host's comparisons.
  float OneTurn = Count * sum_of(Time(1));
  std::vector<float> Medians =
      Time(Count * *find_if(TurnChoices, [&](unsigned Turns) {
             return Turns == 1 || Turns * OneTurn <= BudgetMilliseconds;
           }));
  alarm(0);
  Found.Timed = *min_element(Medians) > 0;
  Found.Theirs = 1e3 * Medians[Theirs];
  Found.TheirsAgain = 1e3 * Medians[TheirsAgain];
  Found.Ours = 1e3 * Medians[Ours];
  CUDA.call(cu::FuncGetAttribute, &Found.TheirRegisters, cu::Registers,
            Builds[Theirs].Kernel);
  CUDA.call(cu::FuncGetAttribute, &Found.OurRegisters, cu::Registers,
            Builds[Ours].Kernel);
  if (isTwin(Builds.back())) {
    Found.Twin = 1e3 * Medians[Twin];
    CUDA.call(cu::FuncGetAttribute, &Found.TwinRegisters, cu::Registers,
              Builds[Twin].Kernel);
  }
  return CUDA.error();
}

Error Replay::check(Outcome &Found) {
  if (Error Failure = openGPU(Found.GPU))
    return Failure;
  for (auto [Index, B] : enumerate(Builds))
    if (Error Failure = load(B, Index >= Ours ? ".ours" : ".theirs"))
      return Failure;
  if (Error Failure = upload())
    return Failure;
  return compare(Found);
}

static Error replay(const Session &S, unsigned Group, Stage &Now,
                    Outcome &Found) {
  SavedLaunch L;
  if (Error Failure = S.load(Group, L))
    return Failure;
  Replay Run(S, L, Now);
  if (Error Failure = Run.check(Found))
    return Failure;
  // The verdict stands even if the process dies from here on.
  if (Error Failure = S.save(Group, Found))
    return Failure;
  return Run.time(Found);
}

/// A failure is PTXFold's only if nvcc's build has run from the same state.
static Outcome blame(const Session &S, unsigned Group, Stage Now,
                     StringRef Cause) {
  SmallVector<StringRef> Words;
  SplitString(Cause, Words);
  std::string Line = join(Words, " ");
  if (Now == Stage::RunningOurs)
    return {Verdict::Different, "only PTXFold's build fails: " + Line};
  if (Now == Stage::RunningTwin)
    return {Verdict::Different, "only the twin fails: " + Line};
  if (Now == Stage::RunningTheirs)
    return {Verdict::Skipped,
            "nvcc's build fails outside the program: " + Line};
  if (Outcome Found;
      Now == Stage::Timing && !errorToBool(S.load(Group, Found))) {
    Found.Detail +=
        (Found.Detail.empty() ? "" : "; ") + ("timing failed: " + Line);
    return Found;
  }
  return {Verdict::Skipped, Line};
}

Error timing::replayGroups(const Session &S, ArrayRef<unsigned> Groups) {
  if (Groups.empty())
    return Error::success();
  // If this fails, the group is reported without an outcome.
  auto Record = [&](Progress &P, Outcome Found) {
    consumeError(S.save(Groups[P.Done], std::move(Found)));
    P.Finished = ++P.Done == Groups.size();
    P.Now = Stage::Preparing;
  };
  auto Fail = [&](Progress &P, StringRef Cause) {
    Record(P, blame(S, Groups[P.Done], P.Now, Cause));
  };
  auto ReplayUntilFailure = [&](Progress &P) {
    // The program has printed its kernels' output already.
    int Nowhere = open("/dev/null", O_WRONLY);
    dup2(Nowhere, STDOUT_FILENO);
    dup2(Nowhere, STDERR_FILENO);
    while (!P.finished()) {
      Outcome Found;
      if (Error Failure = replay(S, Groups[P.Done], P.Now, Found))
        return Fail(P, toString(std::move(Failure)));
      Record(P, std::move(Found));
    }
  };
  return runInChildren<Progress>(ReplayUntilFailure, Fail, /*FatalStatus=*/-1)
      .takeError();
}
