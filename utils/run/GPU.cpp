//===- GPU.cpp - Run PTX through the CUDA driver --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Calls the driver API by name. A timed launch is this sequence in one stream:
//
//   copy the original buffers back, on the device
//   keep the GPU busy for a moment
//   start event, the kernel, stop event
//
// The host queues the last line while the GPU is busy, and waits only after the
// last round, so the events do not time the host's own calls.
//
//===----------------------------------------------------------------------===//

#include "GPU.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include <dlfcn.h>
#include <functional>

using namespace llvm;

namespace ptxfold {
namespace {

using Handle = void *;
using DevicePointer = uint64_t;

// From cuda.h.
constexpr int JITErrorLogBuffer = 5, JITErrorLogBufferSize = 6;
constexpr int MaxDynamicSharedSizeAttribute = 8;

/// Lasts 100,000 cycles, which is several times what the host needs to queue a
/// launch and its events.
constexpr char PauseModule[] = R"(.version 6.0
.target sm_50
.address_size 64
.visible .entry pause() {
  .reg .u64 end, now;
  .reg .pred early;
  mov.u64 end, %clock64;
  add.u64 end, end, 100000;
again:
  mov.u64 now, %clock64;
  setp.lt.u64 early, now, end;
  @early bra again;
  ret;
})";

/// After the first failure, calls do nothing.
class Driver {
public:
  explicit Driver(void *Library) : Library(Library) {}
  Driver(const Driver &) = delete;
  ~Driver() {
    for (const std::function<void()> &Release : Releases)
      Release();
  }

  /// The arguments must have exactly the types that \p Name takes.
  template <typename... Ts> void call(const char *Name, Ts... Args) {
    if (failed())
      return;
    auto *Function = reinterpret_cast<int (*)(Ts...)>(dlsym(Library, Name));
    if (!Function)
      Failure = std::string("the CUDA driver has no ") + Name;
    else if (int Status = Function(Args...))
      Failure = std::string(Name) + " failed: " + describe(Status);
  }

  /// Calls \p Name on a resource at the end, if it has just been created.
  template <typename T> void releaseLater(const char *Name, T Resource) {
    if (!failed())
      Releases.push_back([this, Name, Resource] { call(Name, Resource); });
  }

  bool failed() const { return !Failure.empty(); }

  std::string Failure;

private:
  std::string describe(int Status) const {
    auto *Describe = reinterpret_cast<int (*)(int, const char **)>(
        dlsym(Library, "cuGetErrorString"));
    const char *Text = nullptr;
    if (!Describe || Describe(Status, &Text) || !Text)
      Text = "unknown error";
    return (Twine(Text) + " (" + Twine(Status) + ")").str();
  }

  void *Library;
  std::vector<std::function<void()>> Releases;
};

class GPULaunch {
public:
  GPULaunch(Driver &CUDA, Launch &L) : CUDA(CUDA), L(L) {}

  /// Returns the device's name.
  std::string openDevice();
  Handle loadKernel(StringRef PTX);
  /// With Repeated, also keeps the original contents on the device.
  void upload(bool Repeated);
  void restore();
  void launch(Handle Kernel);
  void download();
  /// Returns the median of each kernel.
  std::vector<float> time(ArrayRef<Handle> Kernels, unsigned Rounds);

private:
  Handle loadFunction(const std::string &PTX, const char *Name);
  DevicePointer allocateCopy(ArrayRef<uint8_t> Bytes);
  Handle createEvent();

  Driver &CUDA;
  Launch &L;
  /// For each argument. They are null where there is no such buffer.
  std::vector<DevicePointer> Buffers, Originals;
  std::vector<void *> Parameters;
};

} // namespace

std::string GPULaunch::openDevice() {
  int Device = 0;
  Handle Context = nullptr;
  char Name[256] = "";
  CUDA.call("cuInit", 0U);
  CUDA.call("cuDeviceGet", &Device, 0);
  CUDA.call("cuDeviceGetName", Name, int(sizeof(Name) - 1), Device);
  CUDA.call("cuDevicePrimaryCtxRetain", &Context, Device);
  CUDA.call("cuCtxSetCurrent", Context);
  return Name;
}

Handle GPULaunch::loadFunction(const std::string &PTX, const char *Name) {
  char Log[8192] = "";
  int Options[] = {JITErrorLogBuffer, JITErrorLogBufferSize};
  void *Values[] = {Log, reinterpret_cast<void *>(sizeof(Log) - 1)};
  Handle Loaded = nullptr, Function = nullptr;
  CUDA.call("cuModuleLoadDataEx", &Loaded,
            static_cast<const void *>(PTX.c_str()), 2U, Options, Values);
  if (CUDA.failed() && Log[0])
    CUDA.Failure += "\n" + StringRef(Log).rtrim().str();
  CUDA.releaseLater("cuModuleUnload", Loaded);
  CUDA.call("cuModuleGetFunction", &Function, Loaded, Name);
  return Function;
}

Handle GPULaunch::loadKernel(StringRef PTX) {
  Handle Kernel = loadFunction(PTX.str(), L.Kernel.c_str());
  if (L.SharedBytes)
    CUDA.call("cuFuncSetAttribute", Kernel, MaxDynamicSharedSizeAttribute,
              int(L.SharedBytes));
  return Kernel;
}

DevicePointer GPULaunch::allocateCopy(ArrayRef<uint8_t> Bytes) {
  DevicePointer Buffer = 0;
  // The driver rejects an allocation of zero bytes.
  CUDA.call("cuMemAlloc_v2", &Buffer, std::max<size_t>(Bytes.size(), 1));
  CUDA.releaseLater("cuMemFree_v2", Buffer);
  if (!Bytes.empty())
    CUDA.call("cuMemcpyHtoD_v2", Buffer,
              static_cast<const void *>(Bytes.data()), Bytes.size());
  return Buffer;
}

void GPULaunch::upload(bool Repeated) {
  Buffers.resize(L.Arguments.size());
  Originals.resize(L.Arguments.size());
  for (auto [Arg, Buffer, Original] : zip(L.Arguments, Buffers, Originals)) {
    if (Arg.IsBuffer)
      Buffer = allocateCopy(Arg.Bytes);
    if (Arg.IsBuffer && Repeated && !Arg.Bytes.empty())
      Original = allocateCopy(Arg.Bytes);
    Parameters.push_back(Arg.IsBuffer ? static_cast<void *>(&Buffer)
                                      : Arg.Bytes.data());
  }
}

void GPULaunch::restore() {
  for (auto [Arg, Buffer, Original] : zip(L.Arguments, Buffers, Originals))
    if (Original)
      CUDA.call("cuMemcpyDtoDAsync_v2", Buffer, Original, Arg.Bytes.size(),
                /*Stream=*/Handle());
}

void GPULaunch::launch(Handle Kernel) {
  CUDA.call("cuLaunchKernel", Kernel, L.Grid.X, L.Grid.Y, L.Grid.Z, L.Block.X,
            L.Block.Y, L.Block.Z, L.SharedBytes, /*Stream=*/Handle(),
            Parameters.data(), /*Extra=*/static_cast<void **>(nullptr));
}

void GPULaunch::download() {
  CUDA.call("cuCtxSynchronize");
  for (auto [Arg, Buffer] : zip(L.Arguments, Buffers))
    if (Arg.IsBuffer && !Arg.Bytes.empty())
      CUDA.call("cuMemcpyDtoH_v2", static_cast<void *>(Arg.Bytes.data()),
                Buffer, Arg.Bytes.size());
}

Handle GPULaunch::createEvent() {
  Handle Event = nullptr;
  CUDA.call("cuEventCreate", &Event, 0U);
  CUDA.releaseLater("cuEventDestroy_v2", Event);
  return Event;
}

std::vector<float> GPULaunch::time(ArrayRef<Handle> Kernels, unsigned Rounds) {
  Handle Pause = loadFunction(PauseModule, "pause"), Stream = nullptr;
  std::vector<std::vector<std::pair<Handle, Handle>>> Events(Kernels.size());
  for (auto &OfKernel : Events)
    while (OfKernel.size() < Rounds)
      OfKernel.emplace_back(createEvent(), createEvent());

  for (unsigned Round = 0; Round < Rounds; ++Round) {
    for (size_t Turn = 0; Turn < Kernels.size(); ++Turn) {
      size_t Index = (Round + Turn) % Kernels.size();
      auto [Start, Stop] = Events[Index][Round];
      void **None = nullptr;
      restore();
      CUDA.call("cuLaunchKernel", Pause, 1U, 1U, 1U, 1U, 1U, 1U,
                /*SharedBytes=*/0U, Stream, None, None);
      CUDA.call("cuEventRecord", Start, Stream);
      launch(Kernels[Index]);
      CUDA.call("cuEventRecord", Stop, Stream);
    }
  }
  CUDA.call("cuCtxSynchronize");

  std::vector<float> Medians, Times(Rounds);
  for (const auto &OfKernel : Events) {
    for (auto [Elapsed, Pair] : zip(Times, OfKernel))
      CUDA.call("cuEventElapsedTime", &Elapsed, Pair.first, Pair.second);
    sort(Times);
    Medians.push_back(Times[Rounds / 2]);
  }
  return Medians;
}

Expected<GPUReport> compareOnGPU(ArrayRef<StringRef> Modules, Launch &L,
                                 unsigned Rounds,
                                 function_ref<void(size_t)> Finished) {
  void *Library = dlopen("libcuda.so.1", RTLD_NOW);
  if (!Library)
    return createStringError("--gpu needs the CUDA driver: " +
                             Twine(dlerror()));
  Driver CUDA(Library);
  GPULaunch Run(CUDA, L);
  GPUReport Report{Run.openDevice()};
  std::vector<Handle> Kernels;
  for (StringRef PTX : Modules)
    Kernels.push_back(Run.loadKernel(PTX));
  Run.upload(/*Repeated=*/Rounds != 0 || Kernels.size() > 1);
  for (auto [Index, Kernel] : enumerate(Kernels)) {
    if (Index != 0)
      Run.restore();
    Run.launch(Kernel);
    Run.download();
    if (!CUDA.failed())
      Finished(Index);
  }
  if (Rounds != 0)
    Report.Milliseconds = Run.time(Kernels, Rounds);
  if (CUDA.failed())
    return createStringError(Twine(CUDA.Failure));
  return Report;
}

} // namespace ptxfold
