//===- GPU.cpp - Run PTX through the CUDA driver --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Copies a launch's buffers to the device, runs it, and copies them back.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/GPU.h"
#include "Interpreter/Timer.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ptxfold {
namespace {

class GPULaunch {
public:
  GPULaunch(Driver &CUDA, Launch &L) : CUDA(CUDA), L(L) {}

  cu::Function loadKernel(StringRef PTX);
  /// With Repeated, also keeps the original contents on the device.
  void upload(bool Repeated);
  void restore();
  void launch(cu::Function Kernel);
  void download();

private:
  cu::Address allocateCopy(ArrayRef<uint8_t> Bytes);

  Driver &CUDA;
  Launch &L;
  /// For each argument. They are null where there is no such buffer.
  std::vector<cu::Address> Buffers, Originals;
  std::vector<void *> Parameters;
};

} // namespace

cu::Function GPULaunch::loadKernel(StringRef PTX) {
  cu::Function Kernel = nullptr;
  CUDA.call(cu::ModuleGetFunction, &Kernel, CUDA.loadModule(PTX.str().c_str()),
            L.Kernel.c_str());
  if (L.SharedBytes)
    CUDA.call(cu::FuncSetAttribute, Kernel, cu::MaxDynamicShared,
              L.SharedBytes);
  return Kernel;
}

cu::Address GPULaunch::allocateCopy(ArrayRef<uint8_t> Bytes) {
  cu::Address Buffer = CUDA.allocate(Bytes.size());
  if (!Bytes.empty())
    CUDA.call(cu::MemcpyHtoD, Buffer, Bytes.data(), Bytes.size());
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
      CUDA.call(cu::MemcpyDtoDAsync, Buffer, Original, Arg.Bytes.size(),
                /*Stream=*/nullptr);
}

void GPULaunch::launch(cu::Function Kernel) {
  CUDA.call(cu::LaunchKernel, Kernel, L.Grid.X, L.Grid.Y, L.Grid.Z, L.Block.X,
            L.Block.Y, L.Block.Z, L.SharedBytes, /*Stream=*/nullptr,
            Parameters.data(), /*Extra=*/nullptr);
}

void GPULaunch::download() {
  CUDA.call(cu::CtxSynchronize);
  for (auto [Arg, Buffer] : zip(L.Arguments, Buffers))
    if (Arg.IsBuffer && !Arg.Bytes.empty())
      CUDA.call(cu::MemcpyDtoH, Arg.Bytes.data(), Buffer, Arg.Bytes.size());
}

Expected<GPUReport> compareOnGPU(ArrayRef<StringRef> Modules, Launch &L,
                                 unsigned Rounds,
                                 function_ref<void(size_t)> Finished) {
  if (Error E = Driver::load())
    return createStringError("--gpu needs the CUDA driver: " +
                             toString(std::move(E)));
  Driver CUDA;
  int Device = 0;
  CUDA.call(cu::Init, 0);
  CUDA.call(cu::DeviceGet, &Device, 0);
  GPUReport Report{CUDA.openDevice(Device)};
  GPULaunch Run(CUDA, L);
  std::vector<cu::Function> Kernels;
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
    Report.Milliseconds = timeInRotation(
        CUDA, Kernels.size(), Rounds, [&](size_t) { Run.restore(); },
        [&](size_t Index) { Run.launch(Kernels[Index]); });
  if (Error E = CUDA.error())
    return E;
  return Report;
}

} // namespace ptxfold
