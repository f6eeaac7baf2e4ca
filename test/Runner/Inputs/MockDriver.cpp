//===- MockDriver.cpp - A stand-in for libcuda.so.1 -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Logs the calls of a launch of `bump` from kernels.ptx, and does what that
// kernel does. A module may say "mock time N" to make its kernel take N ms,
// plus one for each module that was loaded before it.
// The call named in MOCK_FAILS fails. CUDA's own header declares
// these functions, so the names, types and constants are those of a real
// driver.
//
//===----------------------------------------------------------------------===//

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool HasContext;
/// The GPU's clock, in milliseconds.
static float Now;
/// Buffers, modules and events that have not been released.
static int Held;

struct CUmod_st {
  int Number, Time, Launches;
};

struct CUevent_st {
  float Time;
};

__attribute__((destructor)) static void reportLeaks() {
  if (Held != 0 && !getenv("MOCK_FAILS"))
    fprintf(stderr, "leaked %d\n", Held);
}

template <typename T> static T *hold(size_t Size = sizeof(T)) {
  ++Held;
  return static_cast<T *>(calloc(Size, 1));
}

static CUresult release(void *Resource) {
  --Held;
  free(Resource);
  return CUDA_SUCCESS;
}

static CUresult outcome(const char *Name, bool NeedsContext = true) {
  if (NeedsContext && !HasContext)
    return CUDA_ERROR_INVALID_CONTEXT;
  const char *Failing = getenv("MOCK_FAILS");
  return Failing && !strcmp(Failing, Name) ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

/// With MOCK_TRACES, logs the order of what goes to the GPU.
static void trace(const char *Format, int Number = 0) {
  if (!getenv("MOCK_TRACES"))
    return;
  fprintf(stderr, Format, Number);
  fputc('\n', stderr);
}

static char *onHost(CUdeviceptr Pointer) {
  return reinterpret_cast<char *>(Pointer);
}

CUresult cuGetErrorString(CUresult, const char **Text) {
  *Text = "mock failure";
  return CUDA_SUCCESS;
}

CUresult cuInit(unsigned) { return outcome(__func__, false); }
CUresult cuDeviceGet(CUdevice *, int) { return CUDA_SUCCESS; }

/// The device is an sm_86.
CUresult cuDeviceGetAttribute(int *Value, CUdevice_attribute Which, CUdevice) {
  *Value = Which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? 8
           : Which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? 6
                                                                   : 0;
  return outcome(__func__, false);
}

CUresult cuDeviceGetName(char *Name, int Size, CUdevice) {
  snprintf(Name, Size, "Mock GPU");
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *Context, CUdevice) {
  *Context = reinterpret_cast<CUcontext>(&HasContext);
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext Context) {
  HasContext = Context;
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadDataEx(CUmodule *Module, const void *Image, unsigned Count,
                            CUjit_option *Options, void **Values) {
  static int Loaded;
  const char *Text = static_cast<const char *>(Image);
  fprintf(stderr, "load %.12s\n", Text);
  *Module = hold<CUmod_st>();
  (*Module)->Number = Loaded++;
  if (const char *Said = strstr(Text, "mock time"))
    (*Module)->Time = strtol(Said + strlen("mock time"), nullptr, 10);
  if (const char *Copy = getenv("MOCK_LAST_MODULE"))
    if (FILE *File = fopen(Copy, "w")) {
      fputs(Text, File);
      fclose(File);
    }
  if (Count == 2 && Options[0] == CU_JIT_ERROR_LOG_BUFFER &&
      Options[1] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
    snprintf(static_cast<char *>(Values[0]), size_t(Values[1]), "mock log\n");
  return outcome(__func__);
}

CUresult cuModuleUnload(CUmodule Module) { return release(Module); }

CUresult cuModuleGetFunction(CUfunction *Function, CUmodule Module,
                             const char *Name) {
  *Function = reinterpret_cast<CUfunction>(Module);
  fprintf(stderr, "find %s\n", Name);
  return outcome(__func__);
}

CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute Which, int Value) {
  if (Which == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
    fprintf(stderr, "allow %d shared bytes\n", Value);
  return outcome(__func__);
}

CUresult cuMemAlloc(CUdeviceptr *Pointer, size_t Size) {
  *Pointer = reinterpret_cast<CUdeviceptr>(hold<char>(Size));
  return outcome(__func__);
}

CUresult cuMemFree(CUdeviceptr Pointer) { return release(onHost(Pointer)); }

CUresult cuMemcpyDtoDAsync(CUdeviceptr To, CUdeviceptr From, size_t Size,
                           CUstream) {
  trace("restore");
  Now += 1000;
  memcpy(onHost(To), onHost(From), Size);
  return outcome(__func__);
}

CUresult cuMemcpyHtoD(CUdeviceptr To, const void *From, size_t Size) {
  trace("upload");
  memcpy(onHost(To), From, Size);
  return outcome(__func__);
}

CUresult cuMemcpyDtoH(void *To, CUdeviceptr From, size_t Size) {
  memcpy(To, onHost(From), Size);
  return outcome(__func__);
}

CUresult cuLaunchKernel(CUfunction Function, unsigned GridX, unsigned GridY,
                        unsigned GridZ, unsigned BlockX, unsigned BlockY,
                        unsigned BlockZ, unsigned Shared, CUstream,
                        void **Parameters, void **) {
  if (!Parameters) {
    trace("pause");
    Now += 1000;
    return outcome(__func__);
  }
  // Unless the module says otherwise: the squares of 0 to 20, out of order.
  auto *Module = reinterpret_cast<CUmodule>(Function);
  int Root = Module->Launches++ * 8 % 21;
  Now += Module->Time ? Module->Time + Module->Number : Root * Root;
  trace("module %d", Module->Number);

  char *First = onHost(*static_cast<CUdeviceptr *>(Parameters[0]));
  char *Second = onHost(*static_cast<CUdeviceptr *>(Parameters[1]));
  fprintf(stderr, "launch %u,%u,%u %u,%u,%u %u on %c%c\n", GridX, GridY, GridZ,
          BlockX, BlockY, BlockZ, Shared, *First, *Second);
  *First += *static_cast<char *>(Parameters[2]);
  *Second += *static_cast<char *>(Parameters[2]);
  return outcome(__func__);
}

CUresult cuCtxSynchronize() {
  trace("wait");
  return outcome(__func__);
}

CUresult cuEventCreate(CUevent *Event, unsigned) {
  *Event = hold<CUevent_st>();
  return outcome(__func__);
}

CUresult cuEventDestroy(CUevent Event) { return release(Event); }

CUresult cuEventRecord(CUevent Event, CUstream) {
  trace("event");
  Event->Time = Now;
  return outcome(__func__);
}

CUresult cuEventElapsedTime(float *Milliseconds, CUevent Start, CUevent Stop) {
  *Milliseconds = Stop->Time - Start->Time;
  return outcome(__func__);
}
