//===- Probe.cpp - Watches a program's launches ---------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The hooks that --ptxfold-measure puts into a program load this library, and
// call it before and after each launch. It times the launch between two events,
// and saves the first of each group. The launch of a twin counts as its
// kernel's.
//
// The program must not be able to tell. The probe writes no device memory and
// launches no kernel. It uses only the driver, whose errors do not reach the
// runtime's last error, and only the launch's own stream. It keeps no resource
// of a context between launches, since the program may destroy that context,
// and it waits for nothing without a time limit.
//
//===----------------------------------------------------------------------===//

#include "PTXFold/Probe.h"
#include "PTXFold/Twins.h"
#include "Snapshot.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include <cmath>
#include <deque>
#include <thread>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::timing;
using ptxfold_probe::Launch;
using Clock = std::chrono::steady_clock;

/// Launches whose numbers of threads differ by this factor are in different
/// groups. A group's launch is saved again after one that is this much slower.
static constexpr unsigned Spread = 4;
static constexpr unsigned MostSaves = 3;
/// How long a Gate stays shut at most, since a launch may wait for its stream.
static constexpr std::chrono::milliseconds LongestHold(1);

namespace {

struct Group {
  unsigned Number = 0;
  /// Null if the group's files could not be made.
  Tally *Counts = nullptr;
  bool WantsSaving = true;
  unsigned Saves = 0;
  /// The time of the launch that stands for the group.
  uint64_t SavedNanoseconds = 0;
  /// Set once a launch has outlasted the time limit. It may be waiting for the
  /// host, so later ones are left alone.
  bool Outlasts = false;
};

/// Holds up a stream while the host queues a launch and its events. An idle GPU
/// would pass the first event at once, and so time the host's own calls.
class Gate {
public:
  Gate() = default;
  Gate(const Gate &) = delete;
  ~Gate() { open(); }

  /// If this fails, the time is only less exact.
  void shut(cu::Stream Stream) {
    auto *ForStream = new Flag(IsOpen);
    if (Driver::attempt(cu::LaunchHostFunc, Stream, wait, ForStream))
      delete ForStream;
  }
  void open() { *IsOpen = true; }

private:
  using Flag = std::shared_ptr<std::atomic<bool>>;

  static void wait(void *Given) {
    std::unique_ptr<Flag> IsOpen(static_cast<Flag *>(Given));
    Clock::time_point End = Clock::now() + LongestHold;
    while (!**IsOpen && Clock::now() < End)
      std::this_thread::yield();
  }

  Flag IsOpen = std::make_shared<std::atomic<bool>>(false);
};

/// A launch between its two calls.
struct Pending {
  Group *Of = nullptr;
  cu::Stream Stream = nullptr;
  std::optional<SavedLaunch> Saved;
  Driver CUDA;
  cu::Event Start = nullptr, Stop = nullptr;
  Gate Held;
};

/// While another stream is being captured into a graph, most calls that wait
/// would otherwise fail, and ruin that graph.
class RelaxedCapture {
public:
  RelaxedCapture() : Changed(exchange()) {}
  RelaxedCapture(const RelaxedCapture &) = delete;
  ~RelaxedCapture() {
    if (Changed)
      exchange();
  }

private:
  bool exchange() {
    return !Driver::attempt(cu::ThreadExchangeStreamCaptureMode, &Mode);
  }

  int Mode = cu::RelaxedCapture;
  bool Changed;
};

class Probe {
public:
  explicit Probe(Session Opened) : S(std::move(Opened)), Code(S) {}

  void addKernel(const void *Stub, StringRef Name);
  void addHandle(const void *Handle, const void *Stub);
  std::unique_ptr<Pending> begin(const Launch &L);
  void end(Pending &P, bool Launched);

  Session S;
  Units Code;

private:
  struct Kernel {
    const void *Stub = nullptr;
    std::string Name;
    /// Null unless this is the twin of the kernel of that name.
    const twins::TwinKind *Merges = nullptr;
    /// By the GPU and the size. Launches into graphs have -1 for both.
    std::map<std::pair<int, int>, Group> Groups;
  };

  Group &group(Kernel &K, int Device, int Size, StringRef Obstacle);
  bool waitFor(Driver &CUDA, cu::Event Event) const;
  Error save(const Kernel &K, const Launch &L, cu::Function Function,
             int Device, SavedLaunch &Saved) const;

  /// It is never held while the GPU is waited for.
  std::mutex Lock;
  std::deque<Kernel> Kernels;
  /// By host function, and by handle.
  DenseMap<const void *, Kernel *> Known;
};

} // namespace

void Probe::addKernel(const void *Stub, StringRef Name) {
  std::lock_guard Guard(Lock);
  Kernel &New = Kernels.emplace_back(Kernel{Stub, Name.str()});
  // A twin is registered after its kernel, a few bytes further on.
  if (Name.contains(twins::TwinMarker))
    for (const twins::TwinKind &Kind : twins::TwinKinds)
      if (const Kernel *Own =
              Known.lookup(static_cast<const char *>(Stub) - Kind.keyOffset());
          Own && twinName(Own->Name, Kind) == Name) {
        New.Name = Own->Name;
        New.Merges = &Kind;
      }
  Known[Stub] = &New;
}

void Probe::addHandle(const void *Handle, const void *Stub) {
  std::lock_guard Guard(Lock);
  Kernel *K = Known.lookup(Stub);
  Known[Handle] = K;
}

/// \p Obstacle is reported unless a launch of the group is saved.
Group &Probe::group(Kernel &K, int Device, int Size, StringRef Obstacle) {
  std::lock_guard Guard(Lock);
  auto [Entry, IsNew] = K.Groups.try_emplace({Device, Size});
  Group &G = Entry->second;
  if (IsNew) {
    G.Number = S.settings().Groups++;
    if (!errorToBool(S.save(G.Number, SavedLaunch{K.Name, Obstacle.str()})))
      consumeError(S.tally(G.Number, /*Create=*/true).moveInto(G.Counts));
  }
  return G;
}

/// Returns false if the time limit passes first.
bool Probe::waitFor(Driver &CUDA, cu::Event Event) const {
  for (Clock::time_point Start = Clock::now(); !CUDA.failed();) {
    if (int Status = Driver::attempt(cu::EventQuery, Event);
        Status != cu::NotReady) {
      CUDA.check(cu::EventQuery.Symbol, Status);
      break;
    }
    Clock::duration Waited = Clock::now() - Start;
    if (Waited > std::chrono::seconds(S.settings().TimeLimit))
      return false;
    if (Waited > std::chrono::milliseconds(1))
      std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  return true;
}

static void describeLaunch(const Launch &L, cu::Function Function,
                           SavedLaunch &Saved) {
  append_range(Saved.Grid, L.Grid);
  append_range(Saved.Block, L.Block);
  if (L.Cluster[0] != 0)
    append_range(Saved.Cluster, L.Cluster);
  Saved.SharedBytes = L.SharedBytes;
  Saved.Cooperative = L.Cooperative;
  for (int Kind : {cu::Carveout, cu::ClusterWidth, cu::ClusterHeight,
                   cu::ClusterDepth, cu::LargeClusters})
    if (int Value = 0;
        !Driver::attempt(cu::FuncGetAttribute, &Value, Kind, Function))
      Saved.Attributes.push_back({Kind, Value});
}

Error Probe::save(const Kernel &K, const Launch &L, cu::Function Function,
                  int Device, SavedLaunch &Saved) const {
  Driver CUDA;
  cu::Module Module = nullptr;
  cu::UUID GPU = {};
  CUDA.call(cu::FuncGetModule, &Module, Function);
  CUDA.call(cu::DeviceGetUuid, &GPU, Device);
  CUDA.call(cu::CtxGetLimit, &Saved.StackBytes, cu::StackSize);
  if (Error Failure = CUDA.error())
    return Failure;
  Saved.GPU = toHex(GPU);
  describeLaunch(L, Function, Saved);

  Expected<Needs> Needed = Code.describe(Module, Saved);
  if (!Needed)
    return Needed.takeError();
  for (auto [Index, Size] : enumerate(Needed->ParameterSizes)) {
    if (!L.Arguments || !L.Arguments[Index])
      return createStringError("it lacks an argument");
    Saved.Arguments.push_back(
        toHex({static_cast<const char *>(L.Arguments[Index]), Size}));
  }
  if (K.Merges) {
    Saved.Twin = twinName(K.Name, *K.Merges);
    Saved.Copies = K.Merges->Copies;
    Saved.Grid[0] =
        *static_cast<const unsigned *>(L.Arguments[Saved.Arguments.size()]);
  }

  auto *Stream = static_cast<cu::Stream>(L.Stream);
  cu::Event Idle = CUDA.createEvent();
  CUDA.call(cu::EventRecord, Idle, Stream);
  if (!waitFor(CUDA, Idle))
    return createStringError(
        "earlier work in its stream outlasted --time-limit");
  if (Error Failure = CUDA.error())
    return Failure;
  return saveMemory(S, *Needed, Device, Stream, Saved);
}

static bool isBuildingGraph(cu::Stream Stream) {
  int State = cu::NotCapturing;
  int Status = Driver::attempt(cu::StreamIsCapturing, Stream, &State);
  return Status == cu::ImplicitCapture ||
         (Status == 0 && State != cu::NotCapturing);
}

static int sizeClass(const Launch &L) {
  double Threads = 1;
  for (unsigned Extent : concat<const unsigned>(L.Grid, L.Block))
    Threads *= std::max(Extent, 1U);
  return std::ilogb(Threads) / std::ilogb(Spread);
}

std::unique_ptr<Pending> Probe::begin(const Launch &L) {
  std::unique_lock Guard(Lock);
  Kernel *K = Known.lookup(L.Kernel);
  Guard.unlock();
  if (!K)
    return nullptr;

  // This gives the thread a context, and loads the kernel if loading is lazy.
  auto *Function = static_cast<cu::Function>(L.Resolve(K->Stub));
  auto *Stream = static_cast<cu::Stream>(L.Stream);
  int Device = 0;
  if (!Function || Driver::attempt(cu::CtxGetDevice, &Device))
    return nullptr;
  bool InGraph = isBuildingGraph(Stream);
  Group &G = InGraph ? group(*K, -1, -1, "it is launched from a graph")
                     : group(*K, Device, sizeClass(L),
                             "its launch could not be saved");
  if (!G.Counts)
    return nullptr;

  auto P = std::make_unique<Pending>();
  P->Of = &G;
  P->Stream = Stream;
  Guard.lock();
  if (InGraph || G.Outlasts)
    return P;
  bool Saves = std::exchange(G.WantsSaving, false);
  Guard.unlock();

  if (Saves) {
    P->Saved = {K->Name};
    if (Error Failure = save(*K, L, Function, Device, *P->Saved))
      P->Saved = {K->Name, toString(std::move(Failure))};
  }
  P->Stop = P->CUDA.createEvent();
  P->Start = P->CUDA.createEvent();
  P->Held.shut(Stream);
  P->CUDA.call(cu::EventRecord, P->Start, Stream);
  return P;
}

void Probe::end(Pending &P, bool Launched) {
  Group &G = *P.Of;
  if (!Launched) {
    std::lock_guard Guard(Lock);
    G.WantsSaving |= P.Saved.has_value();
    return;
  }
  ++G.Counts->Launches;
  if (!P.Start)
    return;

  P.CUDA.call(cu::EventRecord, P.Stop, P.Stream);
  P.Held.open();
  bool Ended = waitFor(P.CUDA, P.Stop);
  float Milliseconds = Ended ? 0 : 1e3 * S.settings().TimeLimit;
  if (Ended)
    P.CUDA.call(cu::EventElapsedTime, &Milliseconds, P.Start, P.Stop);
  uint64_t Time = std::llround(Milliseconds * 1e6);
  G.Counts->Nanoseconds += Time;
  G.Counts->TimedLaunches += Ended && !P.CUDA.failed();

  std::lock_guard Guard(Lock);
  G.Outlasts |= !Ended;
  if (!P.Saved) {
    G.WantsSaving |= G.Saves != 0 && G.Saves < MostSaves &&
                     Time > Spread * G.SavedNanoseconds;
  } else if (++G.Saves == 1 ||
             (Time > G.SavedNanoseconds && P.Saved->Obstacle.empty())) {
    G.SavedNanoseconds = Time;
    consumeError(S.save(G.Number, std::move(*P.Saved)));
  }
}

/// It is never destroyed, since a program may launch kernels while it exits.
static Probe *TheProbe;

static void addUnit(const char *Marker, const char *Symbols, const char *Ours,
                    const char *Theirs) {
  SaveAndRestore KeepErrno(errno);
  TheProbe->Code.add(Marker, Symbols, Ours, Theirs);
}

static void addKernel(const void *Stub, const char *Name) {
  TheProbe->addKernel(Stub, Name);
}

static void addHandle(const void *Handle, const void *Stub) {
  TheProbe->addHandle(Handle, Stub);
}

static void *beginLaunch(const Launch *L) {
  SaveAndRestore KeepErrno(errno);
  RelaxedCapture Relaxed;
  return TheProbe->begin(*L).release();
}

static void endLaunch(void *Begun, bool Launched) {
  SaveAndRestore KeepErrno(errno);
  RelaxedCapture Relaxed;
  std::unique_ptr<Pending> P(static_cast<Pending *>(Begun));
  TheProbe->end(*P, Launched);
}

static const ptxfold_probe::Interface *attach() {
  SaveAndRestore KeepErrno(errno);
  std::optional<Session> Opened = expectedToOptional(
      Session::open(std::getenv(SessionVariable), /*Create=*/false));
  if (!Opened)
    return nullptr;
  Opened->settings().Attached = true;
  TheProbe = new Probe(std::move(*Opened));
  static constexpr ptxfold_probe::Interface Functions = {
      addUnit, addKernel, addHandle, beginLaunch, endLaunch};
  return &Functions;
}

__attribute__((visibility("default"))) const ptxfold_probe::Interface *
enterProbe() __asm__(PTXFOLD_PROBE_ENTRY);

const ptxfold_probe::Interface *enterProbe() {
  static const ptxfold_probe::Interface *Functions = attach();
  return Functions;
}
