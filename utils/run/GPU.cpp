//===- GPU.cpp - Run PTX through the CUDA driver --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Calls the driver API by name. The process ends after one run, which frees
// what the driver holds.
//
//===----------------------------------------------------------------------===//

#include "GPU.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include <dlfcn.h>

using namespace llvm;

namespace ptxfold {
namespace {

using Handle = void *;
using DevicePointer = uint64_t;

// From cuda.h.
constexpr int JITErrorLogBuffer = 5, JITErrorLogBufferSize = 6;
constexpr int MaxDynamicSharedSizeAttribute = 8;

/// After the first failure, calls do nothing.
class Driver {
public:
  explicit Driver(void *Library) : Library(Library) {}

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
};

class GPULaunch {
public:
  GPULaunch(Driver &CUDA, Launch &L)
      : CUDA(CUDA), L(L), Buffers(L.Arguments.size()) {}

  /// Returns the device's name.
  std::string openDevice();
  void loadKernel(const std::string &PTX);
  void allocateBuffers();
  void upload(ArrayRef<Argument> Contents);
  void launch();
  void download();
  std::vector<float> time(ArrayRef<Argument> Contents, unsigned Count);

private:
  Driver &CUDA;
  Launch &L;
  Handle Kernel = nullptr;
  std::vector<DevicePointer> Buffers;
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

void GPULaunch::loadKernel(const std::string &PTX) {
  char Log[8192] = "";
  int Options[] = {JITErrorLogBuffer, JITErrorLogBufferSize};
  void *Values[] = {Log, reinterpret_cast<void *>(sizeof(Log) - 1)};
  Handle Loaded = nullptr;
  CUDA.call("cuModuleLoadDataEx", &Loaded,
            static_cast<const void *>(PTX.c_str()), 2U, Options, Values);
  if (CUDA.failed() && Log[0])
    CUDA.Failure += "\n" + StringRef(Log).rtrim().str();
  CUDA.call("cuModuleGetFunction", &Kernel, Loaded, L.Kernel.c_str());
  if (L.SharedBytes)
    CUDA.call("cuFuncSetAttribute", Kernel, MaxDynamicSharedSizeAttribute,
              int(L.SharedBytes));
}

void GPULaunch::allocateBuffers() {
  for (auto [Arg, Buffer] : zip(L.Arguments, Buffers)) {
    // The driver rejects an allocation of zero bytes.
    if (Arg.IsBuffer)
      CUDA.call("cuMemAlloc_v2", &Buffer,
                std::max<size_t>(Arg.Bytes.size(), 1));
    Parameters.push_back(Arg.IsBuffer ? static_cast<void *>(&Buffer)
                                      : Arg.Bytes.data());
  }
}

void GPULaunch::upload(ArrayRef<Argument> Contents) {
  for (auto [Arg, Buffer] : zip(Contents, Buffers))
    if (Arg.IsBuffer && !Arg.Bytes.empty())
      CUDA.call("cuMemcpyHtoD_v2", Buffer,
                static_cast<const void *>(Arg.Bytes.data()), Arg.Bytes.size());
}

void GPULaunch::launch() {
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

std::vector<float> GPULaunch::time(ArrayRef<Argument> Contents,
                                   unsigned Count) {
  Handle Start = nullptr, Stop = nullptr, Stream = nullptr;
  CUDA.call("cuEventCreate", &Start, 0U);
  CUDA.call("cuEventCreate", &Stop, 0U);
  std::vector<float> Milliseconds(Count);
  for (float &Elapsed : Milliseconds) {
    upload(Contents);
    CUDA.call("cuEventRecord", Start, Stream);
    launch();
    CUDA.call("cuEventRecord", Stop, Stream);
    CUDA.call("cuEventSynchronize", Stop);
    CUDA.call("cuEventElapsedTime", &Elapsed, Start, Stop);
  }
  return Milliseconds;
}

Expected<GPUReport> runOnGPU(const std::string &PTX, Launch &L,
                             unsigned TimedLaunches) {
  void *Library = dlopen("libcuda.so.1", RTLD_NOW);
  if (!Library)
    return createStringError("--gpu needs the CUDA driver: " +
                             Twine(dlerror()));
  Driver CUDA(Library);
  GPULaunch Run(CUDA, L);
  std::vector<Argument> Original;
  if (TimedLaunches)
    Original = L.Arguments;

  GPUReport Report{Run.openDevice()};
  Run.loadKernel(PTX);
  Run.allocateBuffers();
  Run.upload(L.Arguments);
  Run.launch();
  Run.download();
  if (TimedLaunches)
    Report.Milliseconds = Run.time(Original, TimedLaunches);
  if (CUDA.failed())
    return createStringError(Twine(CUDA.Failure));
  return Report;
}

} // namespace ptxfold
