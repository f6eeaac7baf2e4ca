//===- __ptxfold_nvcc_hooks.h - Tells the probe of launches -----*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With --ptxfold-measure, this text ends the host code of every CUDA file, in
// which the runtime's functions for kernels have been renamed:
//
//   cudaLaunchKernel(...)   calls   __ptxfold_cudaLaunchKernel(...)
//
// Each hook calls the runtime's function once, with the same arguments, and
// returns its result. Without ptxfold-time, it does nothing else.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_INCLUDE_HOOKS_H
#define PTXFOLD_NVCC_INCLUDE_HOOKS_H

namespace ptxfold_probe {

extern "C" {
char *findVariable(const char *) __asm__("secure_getenv");
void *openLibrary(const char *, int) __asm__("dlopen");
void *findSymbol(void *, const char *) __asm__("dlsym");
}

/// Null unless ptxfold-time runs the program.
static const Interface *probe() {
  static const Interface *Found;
  static bool Searched;
  if (Searched)
    return Found;
  Searched = true;
  const int BindNow = 2;
  if (const char *Path = findVariable(PTXFOLD_PROBE_VARIABLE))
    if (void *Library = openLibrary(Path, BindNow))
      if (void *Entry = findSymbol(Library, PTXFOLD_PROBE_ENTRY))
        Found = reinterpret_cast<const Interface *(*)()>(Entry)();
  return Found;
}

/// Later calls may come from several threads.
__attribute__((constructor)) static void findProbeEarly() { probe(); }

static void *resolve(const void *Stub) {
  bool HadError = cudaPeekAtLastError() != cudaSuccess;
  cudaFunction_t Function = 0;
  if (cudaGetFuncBySymbol(&Function, Stub) == cudaSuccess)
    return Function;
  if (!HadError)
    cudaGetLastError();
  return 0;
}

static void assign(unsigned (&To)[3], unsigned X, unsigned Y, unsigned Z) {
  To[0] = X;
  To[1] = Y;
  To[2] = Z;
}

static void *begin(const void *Kernel, const cudaLaunchConfig_t *Config,
                   void **Arguments, cudaStream_t Default, bool Cooperative) {
  if (!probe() || !Config)
    return 0;
  Launch L = {Kernel, resolve};
  assign(L.Grid, Config->gridDim.x, Config->gridDim.y, Config->gridDim.z);
  assign(L.Block, Config->blockDim.x, Config->blockDim.y, Config->blockDim.z);
  L.SharedBytes = unsigned(Config->dynamicSmemBytes);
  L.Stream = Config->stream ? Config->stream : Default;
  L.Arguments = Arguments;
  L.Cooperative = Cooperative;
  for (unsigned I = 0; Config->attrs && I < Config->numAttrs; ++I) {
    const cudaLaunchAttributeValue &Value = Config->attrs[I].val;
    if (Config->attrs[I].id == cudaLaunchAttributeCooperative)
      L.Cooperative = Value.cooperative != 0;
    if (Config->attrs[I].id == cudaLaunchAttributeClusterDimension)
      assign(L.Cluster, Value.clusterDim.x, Value.clusterDim.y,
             Value.clusterDim.z);
  }
  return probe()->Begin(&L);
}

static cudaError_t end(void *Begun, cudaError_t Result) {
  if (Begun)
    probe()->End(Begun, Result == cudaSuccess);
  return Result;
}

/// Declares the runtime's function as real_NAME, and starts the definition of
/// its hook. Every object has the same hooks, so they are weak.
#define PTXFOLD_HOOK(Result, Name, Parameters)                                 \
  extern "C" Result real_##Name Parameters __asm__(#Name);                     \
  extern "C" __attribute__((                                                   \
      weak, visibility("hidden"))) Result __ptxfold_##Name Parameters

#define PTXFOLD_LAUNCH_HOOK(Name, KernelType, Default, Cooperative)            \
  PTXFOLD_HOOK(cudaError_t, Name,                                              \
               (KernelType Kernel, dim3 Grid, dim3 Block, void **Arguments,    \
                __SIZE_TYPE__ SharedBytes, cudaStream_t Stream)) {             \
    cudaLaunchConfig_t Config = {Grid, Block, SharedBytes, Stream};            \
    void *Begun = begin(Kernel, &Config, Arguments, Default, Cooperative);     \
    return end(Begun, real_##Name(Kernel, Grid, Block, Arguments, SharedBytes, \
                                  Stream));                                    \
  }

#define PTXFOLD_CONFIG_HOOK(Name, Default)                                     \
  PTXFOLD_HOOK(cudaError_t, Name,                                              \
               (const cudaLaunchConfig_t *Config, const void *Kernel,          \
                void **Arguments)) {                                           \
    void *Begun = begin(Kernel, Config, Arguments, Default, false);            \
    return end(Begun, real_##Name(Config, Kernel, Arguments));                 \
  }

#define PTXFOLD_HANDLE_HOOK(Name)                                              \
  PTXFOLD_HOOK(cudaError_t, Name, (cudaKernel_t * Handle, const void *Stub)) { \
    cudaError_t Result = real_##Name(Handle, Stub);                            \
    if (Result == cudaSuccess && probe())                                      \
      probe()->AddHandle(*Handle, Stub);                                       \
    return Result;                                                             \
  }

/// cudaStreamPerThread, whose macro has been expanded and forgotten.
#define PTXFOLD_PER_THREAD reinterpret_cast<cudaStream_t>(2)

PTXFOLD_LAUNCH_HOOK(cudaLaunchKernel, const void *, 0, false)
PTXFOLD_LAUNCH_HOOK(cudaLaunchKernel_ptsz, const void *, PTXFOLD_PER_THREAD,
                    false)
PTXFOLD_LAUNCH_HOOK(__cudaLaunchKernel, cudaKernel_t, 0, false)
PTXFOLD_LAUNCH_HOOK(__cudaLaunchKernel_ptsz, cudaKernel_t, PTXFOLD_PER_THREAD,
                    false)
PTXFOLD_LAUNCH_HOOK(cudaLaunchCooperativeKernel, const void *, 0, true)
PTXFOLD_LAUNCH_HOOK(cudaLaunchCooperativeKernel_ptsz, const void *,
                    PTXFOLD_PER_THREAD, true)
PTXFOLD_CONFIG_HOOK(cudaLaunchKernelExC, 0)
PTXFOLD_CONFIG_HOOK(cudaLaunchKernelExC_ptsz, PTXFOLD_PER_THREAD)
PTXFOLD_HANDLE_HOOK(cudaGetKernel)
PTXFOLD_HANDLE_HOOK(__cudaGetKernel)

PTXFOLD_HOOK(void, __cudaRegisterFunction,
             (void **Binary, const char *Stub, char *Function, const char *Name,
              int ThreadLimit, uint3 *Thread, uint3 *Block, dim3 *BlockShape,
              dim3 *GridShape, int *WarpSize)) {
  real___cudaRegisterFunction(Binary, Stub, Function, Name, ThreadLimit, Thread,
                              Block, BlockShape, GridShape, WarpSize);
  if (probe())
    probe()->AddKernel(Stub, Name);
}

} // namespace ptxfold_probe

#endif // PTXFOLD_NVCC_INCLUDE_HOOKS_H
