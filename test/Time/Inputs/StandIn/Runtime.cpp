//===- Runtime.cpp - The stand-in's runtime -------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// It has what the tests' programs call, and what nvcc's host code calls for
// them. Modules are loaded lazily, once for each GPU.
//
//===----------------------------------------------------------------------===//

#include "StandIn.h"
#include <fatbinary_section.h>

using namespace llvm;
using namespace stand_in;

namespace {

struct Binary {
  const __fatBinC_Wrapper_t *Wrapper;
  std::map<int, CUmodule> Modules;
};

/// A kernel's handle is the address of this.
struct Registered {
  Binary *Owner;
  std::string Name;
};

struct RuntimeState {
  std::map<const void *, Registered> Symbols;
  std::vector<cudaLaunchConfig_t> Configurations;
  cudaError_t LastError = cudaSuccess;
};

} // namespace

static RuntimeState &runtime() {
  static auto *TheState = new RuntimeState;
  return *TheState;
}

/// The two APIs give their errors the same numbers.
static cudaError_t call(function_ref<CUresult()> Action) {
  if (state().Device < 0)
    cudaSetDevice(0);
  auto Status = cudaError_t(inContext(Action));
  if (Status)
    runtime().LastError = Status;
  return Status;
}

static CUmodule moduleOf(const Registered &Symbol) {
  CUmodule &Module = Symbol.Owner->Modules[state().Device];
  if (Module)
    return Module;
  const __fatBinC_Wrapper_t &Wrapper = *Symbol.Owner->Wrapper;
  std::vector<const void *> Fatbins;
  if (Wrapper.version == FATBINC_LINK_VERSION)
    for (auto **Next = static_cast<void **>(Wrapper.filename_or_fatbins); *Next;
         ++Next)
      Fatbins.push_back(*Next);
  else
    Fatbins.push_back(Wrapper.data);
  if (loadModule(&Module, Fatbins, Wrapper.data))
    exit(1);
  return Module;
}

static CUfunction kernelOf(const Registered &Symbol) {
  return &moduleOf(Symbol)->Kernels.at(Symbol.Name);
}

static cudaError_t launch(const Registered &Kernel, dim3 Grid, dim3 Block,
                          void **Arguments, size_t SharedBytes,
                          cudaStream_t Stream) {
  return call([&] {
    return cuLaunchKernel(kernelOf(Kernel), Grid.x, Grid.y, Grid.z, Block.x,
                          Block.y, Block.z, SharedBytes, Stream, Arguments,
                          nullptr);
  });
}

static cudaStream_t orPerThread(cudaStream_t Stream) {
  return Stream ? Stream : cudaStreamPerThread;
}

// Only nvcc's own host code sees the declarations of these.
// NOLINTBEGIN(clang-diagnostic-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

Binary *__cudaRegisterFatBinary(const __fatBinC_Wrapper_t *Wrapper) {
  return new Binary{Wrapper};
}

void __cudaRegisterFatBinaryEnd(Binary *) {}
void __cudaUnregisterFatBinary(Binary *) {}
char __cudaInitModule(Binary *) { return 1; }

void __cudaRegisterFunction(Binary *Owner, const char *Stub, char *,
                            const char *Name) {
  runtime().Symbols[Stub] = {Owner, Name};
}

void __cudaRegisterVar(Binary *Owner, char *Shadow, char *, const char *Name) {
  runtime().Symbols[Shadow] = {Owner, Name};
}

unsigned __cudaPushCallConfiguration(dim3 Grid, dim3 Block, size_t SharedBytes,
                                     cudaStream_t Stream) {
  runtime().Configurations.push_back({Grid, Block, SharedBytes, Stream});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *Grid, dim3 *Block,
                                       size_t *SharedBytes,
                                       cudaStream_t *Stream) {
  const cudaLaunchConfig_t &Last = runtime().Configurations.back();
  std::tie(*Grid, *Block, *SharedBytes, *Stream) =
      std::tie(Last.gridDim, Last.blockDim, Last.dynamicSmemBytes, Last.stream);
  runtime().Configurations.pop_back();
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(cudaKernel_t *Handle, const void *Stub) {
  return cudaGetKernel(Handle, Stub);
}

cudaError_t __cudaLaunchKernel(const Registered *Kernel, dim3 Grid, dim3 Block,
                               void **Arguments, size_t SharedBytes,
                               cudaStream_t Stream) {
  return launch(*Kernel, Grid, Block, Arguments, SharedBytes, Stream);
}

cudaError_t __cudaLaunchKernel_ptsz(const Registered *Kernel, dim3 Grid,
                                    dim3 Block, void **Arguments,
                                    size_t SharedBytes, cudaStream_t Stream) {
  return launch(*Kernel, Grid, Block, Arguments, SharedBytes,
                orPerThread(Stream));
}

cudaError_t cudaLaunchKernel_ptsz(const void *Stub, dim3 Grid, dim3 Block,
                                  void **Arguments, size_t SharedBytes,
                                  cudaStream_t Stream) {
  return cudaLaunchKernel(Stub, Grid, Block, Arguments, SharedBytes,
                          orPerThread(Stream));
}

cudaError_t cudaLaunchCooperativeKernel_ptsz(const void *Stub, dim3 Grid,
                                             dim3 Block, void **Arguments,
                                             size_t SharedBytes,
                                             cudaStream_t Stream) {
  return cudaLaunchKernel_ptsz(Stub, Grid, Block, Arguments, SharedBytes,
                               Stream);
}

cudaError_t cudaLaunchKernelExC_ptsz(const cudaLaunchConfig_t *C,
                                     const void *Stub, void **Arguments) {
  return cudaLaunchKernel_ptsz(Stub, C->gridDim, C->blockDim, Arguments,
                               C->dynamicSmemBytes, C->stream);
}

cudaError_t cudaMemcpyAsync_ptsz(void *To, const void *From, size_t Size,
                                 cudaMemcpyKind Kind, cudaStream_t Stream) {
  return cudaMemcpyAsync(To, From, Size, Kind, orPerThread(Stream));
}

cudaError_t cudaStreamIsCapturing_ptsz(cudaStream_t Stream,
                                       cudaStreamCaptureStatus *Status) {
  return cudaStreamIsCapturing(orPerThread(Stream), Status);
}

} // extern "C"
#pragma GCC visibility pop
// NOLINTEND(clang-diagnostic-reserved-identifier,readability-identifier-naming)

cudaError_t cudaLaunchKernel(const void *Stub, dim3 Grid, dim3 Block,
                             void **Arguments, size_t SharedBytes,
                             cudaStream_t Stream) {
  return launch(runtime().Symbols.at(Stub), Grid, Block, Arguments, SharedBytes,
                Stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void *Stub, dim3 Grid, dim3 Block,
                                        void **Arguments, size_t SharedBytes,
                                        cudaStream_t Stream) {
  return cudaLaunchKernel(Stub, Grid, Block, Arguments, SharedBytes, Stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *C, const void *Stub,
                                void **Arguments) {
  return cudaLaunchKernel(Stub, C->gridDim, C->blockDim, Arguments,
                          C->dynamicSmemBytes, C->stream);
}

cudaError_t cudaGetKernel(cudaKernel_t *Handle, const void *Stub) {
  *Handle = reinterpret_cast<cudaKernel_t>(&runtime().Symbols.at(Stub));
  return cudaSuccess;
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *Kernel, const void *Stub) {
  return call([&] {
    *Kernel = kernelOf(runtime().Symbols.at(Stub));
    return CUDA_SUCCESS;
  });
}

cudaError_t cudaFuncSetAttribute(const void *Stub, cudaFuncAttribute Kind,
                                 int Value) {
  return call([&] {
    return cuFuncSetAttribute(kernelOf(runtime().Symbols.at(Stub)),
                              CUfunction_attribute(Kind), Value);
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *Result,
                                  const void *Stub) {
  return call([&] {
    auto &Known = kernelOf(runtime().Symbols.at(Stub))->Attributes;
    *Result = {};
    Result->maxThreadsPerBlock = 1024;
    Result->maxDynamicSharedSizeBytes =
        Known[CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES];
    Result->preferredShmemCarveout =
        Known[CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT];
    return CUDA_SUCCESS;
  });
}

cudaError_t cudaGetSymbolAddress(void **Address, const void *Shadow) {
  return call([&] {
    const Registered &Variable = runtime().Symbols.at(Shadow);
    return cuModuleGetGlobal(reinterpret_cast<CUdeviceptr *>(Address), nullptr,
                             moduleOf(Variable), Variable.Name.c_str());
  });
}

const char *cudaGetErrorString(cudaError_t) { return "stand-in error"; }

cudaError_t cudaPeekAtLastError() { return runtime().LastError; }

cudaError_t cudaGetLastError() {
  return std::exchange(runtime().LastError, cudaSuccess);
}

cudaError_t cudaSetDevice(int Device) {
  state().Device = Device;
  return cudaError_t(cuInit(0));
}

cudaError_t cudaGetDevice(int *Device) {
  return call([&] { return cuCtxGetDevice(Device); });
}

cudaError_t cudaDeviceGetAttribute(int *Value, cudaDeviceAttr Kind,
                                   int Device) {
  return call([&] {
    return cuDeviceGetAttribute(Value, CUdevice_attribute(Kind), Device);
  });
}

cudaError_t cudaDeviceSynchronize() { return call(cuCtxSynchronize); }

static cudaError_t allocateTo(void **Address, MemoryKind Kind, size_t Size) {
  return call([&] {
    *Address = reinterpret_cast<void *>(allocate(Kind, Size));
    return CUDA_SUCCESS;
  });
}

cudaError_t cudaMalloc(void **Address, size_t Size) {
  return allocateTo(Address, MemoryKind::Device, Size);
}

cudaError_t cudaMallocAsync(void **Address, size_t Size, cudaStream_t) {
  return cudaMalloc(Address, Size);
}

cudaError_t cudaMallocManaged(void **Address, size_t Size, unsigned) {
  return allocateTo(Address, MemoryKind::Managed, Size);
}

cudaError_t cudaHostAlloc(void **Address, size_t Size, unsigned) {
  return allocateTo(Address, MemoryKind::Host, Size);
}

cudaError_t cudaMemcpyAsync(void *To, const void *From, size_t Size,
                            cudaMemcpyKind Kind, cudaStream_t Stream) {
  return call([&] {
    return Kind == cudaMemcpyHostToDevice
               ? cuMemcpyHtoDAsync(CUdeviceptr(To), From, Size, Stream)
               : cuMemcpyDtoHAsync(To, CUdeviceptr(From), Size, Stream);
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *Stream, unsigned Flags) {
  *Stream = &state().Streams.emplace_back();
  (*Stream)->WaitsForLegacy = !(Flags & cudaStreamNonBlocking);
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t Stream, cudaStreamCaptureMode) {
  Stream->Graph = new CUgraph_st;
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t Stream,
                                  cudaStreamCaptureStatus *Status) {
  *Status = findStream(Stream).Graph ? cudaStreamCaptureStatusActive
                                     : cudaStreamCaptureStatusNone;
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t Stream, cudaGraph_t *Graph) {
  *Graph = std::exchange(Stream->Graph, nullptr);
  return (*Graph)->Invalidated ? cudaErrorStreamCaptureInvalidated
                               : cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *Ready, cudaGraph_t Graph,
                                 unsigned long long) {
  *Ready = reinterpret_cast<cudaGraphExec_t>(Graph);
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t Ready, cudaStream_t Stream) {
  for (const auto &Task : reinterpret_cast<cudaGraph_t>(Ready)->Tasks)
    enqueue(Stream, Task);
  return cudaSuccess;
}
