//===- DeviceAPI.cpp - CUDA's functions for devices -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The GPU has its architecture's limits on warps and blocks, half of the
// machine's memory, and otherwise the shape of an H100.
//
//===----------------------------------------------------------------------===//

#include "PTXFold/GPUs.h"
#include "Runtime.h"
#include <cstring>

using namespace llvm;
using namespace ::ptxfold;
using namespace ::ptxfold::checker;
using llvm::ptxfold::GPULimits;

namespace {

/// A field of cudaDeviceProp, which CUDA 13 has laid out anew.
struct Property {
  /// Its cudaDeviceAttr.
  int Attribute;
  /// 0 if the version lacks it.
  unsigned OffsetIn12, OffsetIn13;
  /// A size_t has its upper half zero.
  int Value;
};

} // namespace

static constexpr size_t SizeIn12 = 1032, SizeIn13 = 1008, MemoryOffset = 288;

unsigned checker::newestArchitecture(const Runtime &R) {
  unsigned Newest = 50;
  for (const Unit &U : R.Units)
    Newest = std::max(Newest, U.Architecture);
  return Newest;
}

static std::vector<Property> properties(const Runtime &R) {
  int Architecture = newestArchitecture(R);
  GPULimits GPU = GPULimits::of(Architecture);
  int Threads = GPU.Warps * GPULimits::WarpSize, Blocks = GPU.Blocks;
  return {
      {8, 296, 296, 48 << 10},              // sharedMemPerBlock
      {12, 304, 304, GPULimits::Registers}, // regsPerBlock
      {10, 308, 308, GPULimits::WarpSize},  // warpSize
      {11, 312, 312, INT32_MAX},            // memPitch
      {1, 320, 320, 1024},                  // maxThreadsPerBlock
      {2, 324, 324, 1024},                  // maxThreadsDim[0]
      {3, 328, 328, 1024},                  // maxThreadsDim[1]
      {4, 332, 332, 64},                    // maxThreadsDim[2]
      {5, 336, 336, INT32_MAX},             // maxGridSize[0]
      {6, 340, 340, 65535},                 // maxGridSize[1]
      {7, 344, 344, 65535},                 // maxGridSize[2]
      {13, 348, 0, 1980000},                // clockRate
      {9, 352, 352, 64 << 10},              // totalConstMem
      {75, 360, 360, Architecture / 10},    // major
      {76, 364, 364, Architecture % 10},    // minor
      {14, 368, 368, 512},                  // textureAlignment
      {16, 388, 384, 132},                  // multiProcessorCount
      {19, 400, 392, 1},                    // canMapHostMemory
      {31, 576, 560, 1},                    // concurrentKernels
      {40, 600, 584, 3},                    // asyncEngineCount
      {41, 604, 588, 1},                    // unifiedAddressing
      {36, 608, 0, 2619000},                // memoryClockRate
      {37, 612, 592, 5120},                 // memoryBusWidth
      {38, 616, 596, 1 << 20},   // l2CacheSize, which benchmarks flush
      {39, 624, 604, Threads},   // maxThreadsPerMultiProcessor
      {81, 640, 624, 228 << 10}, // sharedMemPerMultiprocessor
      {82, 648, 632, GPULimits::Registers}, // regsPerMultiprocessor
      {83, 652, 636, 1},                    // managedMemory
      {89, 676, 656, 1},                    // concurrentManagedAccess
      {95, 688, 668, 1},                    // cooperativeLaunch
      {97, 696, 672, MostSharedBytes},      // sharedMemPerBlockOptin
      {106, 712, 688, Blocks},              // maxBlocksPerMultiProcessor
      {115, 744, 720, 1},                   // memoryPoolsSupported
  };
}

static Status withDevice(int Device, function_ref<Status(Runtime &)> Action) {
  return call([&](Runtime &R) { return Device ? InvalidDevice : Action(R); });
}

static Status describeDevice(char *Result, int Device, size_t Size,
                             unsigned Property::*Offset) {
  return withDevice(Device, [&](Runtime &R) {
    if (!Result)
      return InvalidValue;
    std::strncpy(Result, "PTXFold interpreter", Size);
    uint64_t Memory = DeviceMemory::capacity();
    std::memcpy(Result + MemoryOffset, &Memory, sizeof(Memory));
    for (const Property &P : properties(R))
      if (P.*Offset)
        std::memcpy(Result + P.*Offset, &P.Value, sizeof(P.Value));
    return Success;
  });
}

// NOLINTBEGIN(clang-diagnostic-reserved-identifier,readability-identifier-naming)

PTXFOLD_API Status cudaGetDeviceProperties_v2(char *Result, int Device) {
  return describeDevice(Result, Device, SizeIn12, &Property::OffsetIn12);
}

PTXFOLD_API Status cudaGetDeviceProperties(char *Result, int Device) {
  return describeDevice(Result, Device, SizeIn13, &Property::OffsetIn13);
}

/// A feature that is not listed is absent.
PTXFOLD_API Status cudaDeviceGetAttribute(int *Value, int Attribute,
                                          int Device) {
  return withDevice(Device, [&](Runtime &R) {
    for (const Property &P : properties(R))
      if (P.Attribute == Attribute)
        return answer(Value, P.Value);
    return answer(Value, 0);
  });
}

PTXFOLD_API Status cudaGetDeviceCount(int *Count) { return answer(Count, 1); }
PTXFOLD_API Status cudaGetDevice(int *Device) { return answer(Device, 0); }

PTXFOLD_API Status cudaSetDevice(int Device) {
  return withDevice(Device, [](Runtime &) { return Success; });
}

/// Variables start afresh. Allocations stay, since a program cannot tell.
PTXFOLD_API Status cudaDeviceReset() {
  return call([](Runtime &R) {
    for (Binary &B : R.Binaries)
      if (B.Module)
        B.Module->resetVariables(R.Memory);
    return Success;
  });
}
PTXFOLD_ALIAS(cudaDeviceReset, cudaThreadExit)

/// The interpreter has its own limits, so these are only remembered.
PTXFOLD_API Status cudaDeviceSetLimit(int Kind, size_t Value) {
  return call([&](Runtime &R) { return answer(&R.Limits[Kind], Value); });
}

PTXFOLD_API Status cudaDeviceGetLimit(size_t *Value, int Kind) {
  return call([&](Runtime &R) { return answer(Value, R.Limits[Kind]); });
}

PTXFOLD_API Status cudaDeviceGetStreamPriorityRange(int *Least, int *Greatest) {
  for (int *Priority : {Least, Greatest})
    if (Priority)
      *Priority = 0;
  return Success;
}

/// The newest release whose functions these are.
PTXFOLD_API Status cudaDriverGetVersion(int *Version) {
  return answer(Version, 13000);
}
PTXFOLD_ALIAS(cudaDriverGetVersion, cudaRuntimeGetVersion)

// NOLINTEND(clang-diagnostic-reserved-identifier,readability-identifier-naming)
