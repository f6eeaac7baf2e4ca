//===- MockDriver.cpp - A stand-in for libcuda.so.1 -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Logs the calls of a launch of `bump` from kernels.ptx, and does what that
// kernel does. The call named in MOCK_FAILS fails. CUDA's own header declares
// these functions, so the names, types and constants are those of a real
// driver.
//
//===----------------------------------------------------------------------===//

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool HasContext;

static CUresult outcome(const char *Name, bool NeedsContext = true) {
  if (NeedsContext && !HasContext)
    return CUDA_ERROR_INVALID_CONTEXT;
  const char *Failing = getenv("MOCK_FAILS");
  return Failing && !strcmp(Failing, Name) ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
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

CUresult cuModuleLoadDataEx(CUmodule *, const void *Image, unsigned Count,
                            CUjit_option *Options, void **Values) {
  fprintf(stderr, "load %.12s\n", static_cast<const char *>(Image));
  if (Count == 2 && Options[0] == CU_JIT_ERROR_LOG_BUFFER &&
      Options[1] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
    snprintf(static_cast<char *>(Values[0]), size_t(Values[1]), "mock log\n");
  return outcome(__func__);
}

CUresult cuModuleGetFunction(CUfunction *, CUmodule, const char *Name) {
  fprintf(stderr, "find %s\n", Name);
  return outcome(__func__);
}

CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute Which, int Value) {
  if (Which == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
    fprintf(stderr, "allow %d shared bytes\n", Value);
  return outcome(__func__);
}

CUresult cuMemAlloc(CUdeviceptr *Pointer, size_t Size) {
  *Pointer = reinterpret_cast<CUdeviceptr>(malloc(Size));
  return outcome(__func__);
}

CUresult cuMemcpyHtoD(CUdeviceptr To, const void *From, size_t Size) {
  memcpy(onHost(To), From, Size);
  return outcome(__func__);
}

CUresult cuMemcpyDtoH(void *To, CUdeviceptr From, size_t Size) {
  memcpy(To, onHost(From), Size);
  return outcome(__func__);
}

CUresult cuLaunchKernel(CUfunction, unsigned GridX, unsigned GridY,
                        unsigned GridZ, unsigned BlockX, unsigned BlockY,
                        unsigned BlockZ, unsigned Shared, CUstream,
                        void **Parameters, void **) {
  char *First = onHost(*static_cast<CUdeviceptr *>(Parameters[0]));
  char *Second = onHost(*static_cast<CUdeviceptr *>(Parameters[1]));
  fprintf(stderr, "launch %u,%u,%u %u,%u,%u %u on %c%c\n", GridX, GridY, GridZ,
          BlockX, BlockY, BlockZ, Shared, *First, *Second);
  *First += *static_cast<char *>(Parameters[2]);
  *Second += *static_cast<char *>(Parameters[2]);
  return outcome(__func__);
}

CUresult cuCtxSynchronize() { return outcome(__func__); }
CUresult cuEventCreate(CUevent *, unsigned) { return outcome(__func__); }
CUresult cuEventRecord(CUevent, CUstream) { return outcome(__func__); }
CUresult cuEventSynchronize(CUevent) { return outcome(__func__); }

/// The squares of 0 to 20, out of order.
CUresult cuEventElapsedTime(float *Milliseconds, CUevent, CUevent) {
  static int Count;
  int Root = Count++ * 8 % 21;
  *Milliseconds = Root * Root;
  return outcome(__func__);
}
