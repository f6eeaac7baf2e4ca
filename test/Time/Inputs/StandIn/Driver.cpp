//===- Driver.cpp - The stand-in's devices and memory ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "StandIn.h"
#include "llvm/Support/MathExtras.h"
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;
using namespace stand_in;

static constexpr int DeviceCount = 2;

State &stand_in::state() {
  static auto *TheState = new State;
  return *TheState;
}

CUresult stand_in::inContext(function_ref<CUresult()> Action) {
  if (state().Process != getpid())
    return CUDA_ERROR_NOT_INITIALIZED;
  if (state().Device < 0)
    return CUDA_ERROR_INVALID_CONTEXT;
  return state().Fault ? state().Fault : Action();
}

template <typename T, typename U> static CUresult answer(T *Result, U Value) {
  if (state().Process != getpid())
    return CUDA_ERROR_NOT_INITIALIZED;
  *Result = Value;
  return CUDA_SUCCESS;
}

/// A child cannot use a driver that its parent has initialized.
CUresult cuInit(unsigned) {
  if (!state().Process)
    state().Process = getpid();
  return state().Process == getpid() ? CUDA_SUCCESS
                                     : CUDA_ERROR_NOT_INITIALIZED;
}

CUresult cuGetErrorString(CUresult, const char **Text) {
  *Text = "stand-in error";
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *Count) { return answer(Count, DeviceCount); }

CUresult cuDeviceGet(CUdevice *Device, int Ordinal) {
  return answer(Device, Ordinal);
}

CUresult cuDeviceGetName(char *Name, int Size, CUdevice Device) {
  snprintf(Name, Size, "Stand-in <%d>", Device);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid_v2(CUuuid *Id, CUdevice Device) {
  return answer(Id, CUuuid{{'G', 'P', 'U', char(Device)}});
}

CUresult cuDeviceGetAttribute(int *Value, CUdevice_attribute Kind, CUdevice) {
  switch (Kind) {
  case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
    return answer(Value, 2);
  case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR:
    return answer(Value, 2048);
  case CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR:
    return answer(Value, 32);
  default:
    return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *Context, CUdevice Device) {
  return answer(Context, reinterpret_cast<CUcontext>(intptr_t(Device) + 1));
}

CUresult cuCtxSetCurrent(CUcontext Context) {
  return answer(&state().Device, reinterpret_cast<intptr_t>(Context) - 1);
}

CUresult cuCtxGetDevice(CUdevice *Device) {
  return inContext([&] { return answer(Device, state().Device); });
}

CUresult cuCtxGetLimit(size_t *Value, CUlimit) {
  return inContext([&] { return answer(Value, 1024); });
}

CUresult cuCtxSetLimit(CUlimit, size_t) {
  return inContext([] { return CUDA_SUCCESS; });
}

CUdeviceptr stand_in::reserve(CUdeviceptr Wanted, size_t Size) {
  return reinterpret_cast<CUdeviceptr>(
      mmap(reinterpret_cast<void *>(Wanted), Size, PROT_NONE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
}

/// Allocations are adjacent, as small ones are on a GPU.
CUdeviceptr stand_in::allocate(MemoryKind Kind, size_t Size) {
  static CUdeviceptr Next =
      reserve((1ULL << 44) + (getpid() % 4096ULL << 32), 1ULL << 30);
  Allocation New{Kind, state().Device, std::vector<uint8_t>(Size)};
  CUdeviceptr Address = Kind == MemoryKind::Device
                            ? std::exchange(Next, Next + alignTo(Size, 256))
                            : reinterpret_cast<CUdeviceptr>(New.Bytes.data());
  state().Memory.emplace(Address, std::move(New));
  return Address;
}

static std::pair<const CUdeviceptr, Allocation> *
findAllocation(CUdeviceptr Address, size_t Size) {
  auto Found = state().Memory.upper_bound(Address);
  if (Found == state().Memory.begin())
    return nullptr;
  --Found;
  return Address - Found->first + Size <= Found->second.Bytes.size() ? &*Found
                                                                     : nullptr;
}

uint8_t *stand_in::findBytes(CUdeviceptr Address, size_t Size) {
  auto *Found = findAllocation(Address, Size);
  return Found ? &Found->second.Bytes[Address - Found->first] : nullptr;
}

CUresult cuMemAlloc(CUdeviceptr *Address, size_t Size) {
  return inContext([&] {
    return Size ? answer(Address, allocate(MemoryKind::Device, Size))
                : CUDA_ERROR_INVALID_VALUE;
  });
}

CUresult cuMemFree(CUdeviceptr Address) {
  if (CUresult Status = cuCtxSynchronize())
    return Status;
  return state().Memory.erase(Address) ? CUDA_SUCCESS
                                       : CUDA_ERROR_INVALID_VALUE;
}

/// A reservation is mapped from its start, without gaps.
CUresult cuMemAddressReserve(CUdeviceptr *Address, size_t Size, size_t,
                             CUdeviceptr, unsigned long long) {
  return inContext([&] {
    *Address = reserve((1ULL << 44) + (1ULL << 45), Size);
    state().Memory[*Address] = {MemoryKind::Device, state().Device, {}, Size};
    return CUDA_SUCCESS;
  });
}

CUresult cuMemMap(CUdeviceptr Address, size_t Size, size_t,
                  CUmemGenericAllocationHandle, unsigned long long) {
  auto *Found = findAllocation(Address, 0);
  if (!Found || Address != Found->first + Found->second.Bytes.size())
    return CUDA_ERROR_INVALID_VALUE;
  Allocation &A = Found->second;
  A.Bytes.resize(A.Ends.emplace_back(A.Bytes.size() + Size));
  return CUDA_SUCCESS;
}

CUresult cuMemGetAddressRange(CUdeviceptr *Start, size_t *Size,
                              CUdeviceptr Address) {
  auto *Found = findAllocation(Address, 1);
  if (!Found)
    return CUDA_ERROR_NOT_FOUND;
  size_t Begin = 0, End = Found->second.Bytes.size();
  for (size_t Border : Found->second.Ends)
    if (Border <= Address - Found->first)
      Begin = Border;
    else
      End = std::min(End, Border);
  *Start = Found->first + Begin;
  return answer(Size, End - Begin);
}

CUresult cuMemGetInfo(size_t *Free, size_t *Total) {
  const char *Given = getenv("STAND_IN_FREE_BYTES");
  *Total = 1 << 30;
  return inContext([&] {
    return answer(Free, Given ? strtoull(Given, nullptr, 10) : *Total);
  });
}

/// An unknown address is no error, and has null attributes.
CUresult cuPointerGetAttributes(unsigned Count, CUpointer_attribute *Kinds,
                                void **Values, CUdeviceptr Address) {
  auto *Found = findAllocation(Address, 1);
  bool IsMapped = Found;
  for (auto &Entry : state().Memory)
    if (Address - Entry.first < Entry.second.Reserved)
      Found = &Entry;
  const Allocation *A = Found ? &Found->second : nullptr;
  for (unsigned I = 0; I < Count; ++I) {
    auto Set = [&](auto Value) { memcpy(Values[I], &Value, sizeof(Value)); };
    if (Kinds[I] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
      Set(!A                            ? 0U
          : A->Kind == MemoryKind::Host ? unsigned(CU_MEMORYTYPE_HOST)
                                        : unsigned(CU_MEMORYTYPE_DEVICE));
    else if (Kinds[I] == CU_POINTER_ATTRIBUTE_IS_MANAGED)
      Set(A && A->Kind == MemoryKind::Managed);
    else if (Kinds[I] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
      Set(A ? A->Device : 0);
    else if (Kinds[I] == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR)
      Set(A ? Found->first : 0);
    else if (Kinds[I] == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
      Set(A ? std::max(A->Reserved, A->Bytes.size()) : 0);
    else if (Kinds[I] == CU_POINTER_ATTRIBUTE_MAPPED)
      Set(IsMapped);
    else
      return CUDA_ERROR_INVALID_VALUE;
  }
  return CUDA_SUCCESS;
}

static CUresult copyLater(void *To, const void *From, size_t Size,
                          CUstream Stream) {
  if (!To || !From)
    return CUDA_ERROR_INVALID_VALUE;
  return enqueue(Stream, [=] {
    memcpy(To, From, Size);
    return true;
  });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr To, const void *From, size_t Size,
                           CUstream Stream) {
  return copyLater(findBytes(To, Size), From, Size, Stream);
}

CUresult cuMemcpyDtoHAsync(void *To, CUdeviceptr From, size_t Size,
                           CUstream Stream) {
  return copyLater(To, findBytes(From, Size), Size, Stream);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr To, CUdeviceptr From, size_t Size,
                           CUstream Stream) {
  return copyLater(findBytes(To, Size), findBytes(From, Size), Size, Stream);
}

CUresult cuMemcpyHtoD(CUdeviceptr To, const void *From, size_t Size) {
  CUresult Status = cuMemcpyHtoDAsync(To, From, Size, nullptr);
  return Status ? Status : cuStreamSynchronize(nullptr);
}

CUresult cuMemcpyDtoH(void *To, CUdeviceptr From, size_t Size) {
  CUresult Status = cuMemcpyDtoHAsync(To, From, Size, nullptr);
  return Status ? Status : cuStreamSynchronize(nullptr);
}
