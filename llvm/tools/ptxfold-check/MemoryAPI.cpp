//===- MemoryAPI.cpp - CUDA's functions for memory ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The address of a copy tells its direction, so the stated one is not read.
//
//===----------------------------------------------------------------------===//

#include "Runtime.h"
#include "llvm/ADT/STLExtras.h"
#include <cstring>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::checker;

namespace {

/// The start of cudaPointerAttributes.
struct PointerAttributes {
  enum { Unregistered, Host, Device, Managed } Kind;
  int Ordinal;
  const void *OnDevice, *OnHost;
};

struct Rows {
  const void *Start;
  size_t Pitch;
};

} // namespace

static Status allocate(Allocation::KindType Kind, void **Pointer, size_t Size) {
  return call([&](Runtime &R) {
    if (!Size || !Pointer)
      return answer(Pointer, nullptr);
    Allocation *New = R.Memory.allocate(Kind, Size);
    return New ? answer(Pointer, New->Bytes) : MemoryAllocation;
  });
}

static Status release(void *Pointer, ArrayRef<Allocation::KindType> Kinds,
                      Status Failure = InvalidValue) {
  return call([&](Runtime &R) {
    Allocation *A =
        R.Memory.findAllocation(reinterpret_cast<uint64_t>(Pointer));
    if (!A || A->Bytes != Pointer || !is_contained(Kinds, A->Kind))
      return Pointer ? Failure : Success;
    R.Memory.release(*A);
    return Success;
  });
}

/// Copies rows, or without a source sets them to \p Value.
static Status changeRows(Rows To, std::optional<Rows> From, size_t Width,
                         size_t Height, int Value, void *Stream) {
  if (!Width || !Height)
    return Success;
  return call([&](Runtime &R) {
    auto Find = [=, &R](Rows Of, bool Writes) {
      uint64_t Size = SaturatingMultiplyAdd(Of.Pitch, Height - 1, Width);
      return Width > Of.Pitch ? nullptr
                              : R.Memory.findForHost(Of.Start, Size, Writes);
    };
    if (!Find(To, false) || (From && !Find(*From, false)))
      return InvalidValue;
    enqueue(Stream, [=] {
      uint8_t *Into = Find(To, true),
              *Source = From ? Find(*From, false) : nullptr;
      // A graph may outlive its memory.
      if (!Into || (From && !Source))
        return;
      for (size_t Row = 0; Row < Height; ++Row)
        if (Source)
          std::memmove(Into + Row * To.Pitch, Source + Row * From->Pitch,
                       Width);
        else
          std::memset(Into + Row * To.Pitch, Value, Width);
    });
    return Success;
  });
}

static Status findSymbol(const void *Shadow,
                         function_ref<Status(Allocation &)> Action) {
  return call([&](Runtime &R) {
    auto Found = R.Symbols.find(Shadow);
    // The host names a managed variable by its address.
    Allocation *A = R.Memory.findAllocation(reinterpret_cast<uint64_t>(Shadow));
    if (Found != R.Symbols.end())
      if (LoadedModule *Module = R.load(*Found->second.Owner))
        A = Module->findVariable(Found->second.Name);
    return A && !A->Name.empty() ? Action(*A) : InvalidSymbol;
  });
}

static void *addressIn(const Allocation &A, size_t Offset = 0) {
  return reinterpret_cast<void *>(A.Address + Offset);
}

// NOLINTBEGIN(clang-diagnostic-reserved-identifier,readability-identifier-naming)

PTXFOLD_API Status cudaMalloc(void **Pointer, size_t Size) {
  return allocate(Allocation::Device, Pointer, Size);
}
PTXFOLD_ALIAS(cudaMalloc, cudaMallocAsync)
PTXFOLD_ALIAS(cudaMalloc, cudaMallocAsync_ptsz)

PTXFOLD_API Status cudaMallocPitch(void **Pointer, size_t *Pitch, size_t Width,
                                   size_t Height) {
  Width = alignTo(Width, 512);
  Status Result = answer(Pitch, Width);
  return Result ? Result
                : cudaMalloc(Pointer, SaturatingMultiply(Width, Height));
}

PTXFOLD_API Status cudaMallocManaged(void **Pointer, size_t Size) {
  return allocate(Allocation::Managed, Pointer, Size);
}

PTXFOLD_API Status cudaMallocHost(void **Pointer, size_t Size) {
  return allocate(Allocation::Pinned, Pointer, Size);
}
PTXFOLD_ALIAS(cudaMallocHost, cudaHostAlloc)

PTXFOLD_API Status cudaFree(void *Pointer) {
  return release(Pointer, {Allocation::Device, Allocation::Managed});
}

/// A graph may run again, so it keeps its memory.
PTXFOLD_API Status cudaFreeAsync(void *Pointer, void *Stream) {
  return call([&](Runtime &) {
    return isCapturing(Stream) ? Success : cudaFree(Pointer);
  });
}
PTXFOLD_PER_THREAD(cudaFreeAsync)

PTXFOLD_API Status cudaFreeHost(void *Pointer) {
  return release(Pointer, Allocation::Pinned);
}

PTXFOLD_API Status cudaHostRegister(void *Pointer, size_t Size) {
  return call([&](Runtime &R) {
    if (!Pointer || !Size)
      return InvalidValue;
    return R.Memory.adopt(Pointer, Size) ? Success
                                         : HostMemoryAlreadyRegistered;
  });
}

PTXFOLD_API Status cudaHostUnregister(void *Pointer) {
  return release(Pointer, Allocation::Registered, HostMemoryNotRegistered);
}

PTXFOLD_API Status cudaHostGetDevicePointer(void **OnDevice, void *OnHost) {
  return answer(OnDevice, OnHost);
}

PTXFOLD_API Status cudaPointerGetAttributes(PointerAttributes *Result,
                                            const void *Pointer) {
  return call([&](Runtime &R) {
    Allocation *A =
        R.Memory.findAllocation(reinterpret_cast<uint64_t>(Pointer));
    PointerAttributes Found{PointerAttributes::Device, 0, Pointer, Pointer};
    if (!A)
      Found = {PointerAttributes::Unregistered, -2, nullptr, Pointer};
    else if (A->Kind == Allocation::Managed)
      Found.Kind = PointerAttributes::Managed;
    else if (A->Kind == Allocation::Pinned || A->Kind == Allocation::Registered)
      Found.Kind = PointerAttributes::Host;
    else
      Found.OnHost = nullptr;
    return answer(Result, Found);
  });
}

PTXFOLD_API Status cudaMemGetInfo(size_t *Free, size_t *Total) {
  return call([&](Runtime &R) {
    Status Result = answer(Total, DeviceMemory::capacity());
    return Result ? Result : answer(Free, *Total - R.Memory.used());
  });
}

PTXFOLD_API Status cudaMemcpy2DAsync(void *To, size_t ToPitch, const void *From,
                                     size_t FromPitch, size_t Width,
                                     size_t Height, int, void *Stream) {
  return changeRows({To, ToPitch}, Rows{From, FromPitch}, Width, Height, 0,
                    Stream);
}
PTXFOLD_PER_THREAD(cudaMemcpy2DAsync)

PTXFOLD_API Status cudaMemcpy2D(void *To, size_t ToPitch, const void *From,
                                size_t FromPitch, size_t Width, size_t Height) {
  return changeRows({To, ToPitch}, Rows{From, FromPitch}, Width, Height, 0,
                    nullptr);
}
PTXFOLD_PER_THREAD(cudaMemcpy2D)

PTXFOLD_API Status cudaMemcpyAsync(void *To, const void *From, size_t Size, int,
                                   void *Stream) {
  return changeRows({To, Size}, Rows{From, Size}, Size, 1, 0, Stream);
}
PTXFOLD_PER_THREAD(cudaMemcpyAsync)

PTXFOLD_API Status cudaMemcpy(void *To, const void *From, size_t Size) {
  return cudaMemcpyAsync(To, From, Size, 0, nullptr);
}
PTXFOLD_PER_THREAD(cudaMemcpy)

PTXFOLD_API Status cudaMemset2DAsync(void *To, size_t Pitch, int Value,
                                     size_t Width, size_t Height,
                                     void *Stream) {
  return changeRows({To, Pitch}, std::nullopt, Width, Height, Value, Stream);
}
PTXFOLD_PER_THREAD(cudaMemset2DAsync)

PTXFOLD_API Status cudaMemset2D(void *To, size_t Pitch, int Value, size_t Width,
                                size_t Height) {
  return cudaMemset2DAsync(To, Pitch, Value, Width, Height, nullptr);
}
PTXFOLD_PER_THREAD(cudaMemset2D)

PTXFOLD_API Status cudaMemsetAsync(void *To, int Value, size_t Size,
                                   void *Stream) {
  return cudaMemset2DAsync(To, Size, Value, Size, 1, Stream);
}
PTXFOLD_PER_THREAD(cudaMemsetAsync)

PTXFOLD_API Status cudaMemset(void *To, int Value, size_t Size) {
  return cudaMemsetAsync(To, Value, Size, nullptr);
}
PTXFOLD_PER_THREAD(cudaMemset)

PTXFOLD_API Status cudaGetSymbolAddress(void **Pointer, const void *Shadow) {
  return findSymbol(
      Shadow, [&](Allocation &A) { return answer(Pointer, addressIn(A)); });
}

PTXFOLD_API Status cudaGetSymbolSize(size_t *Size, const void *Shadow) {
  return findSymbol(Shadow,
                    [&](Allocation &A) { return answer(Size, A.Size); });
}

PTXFOLD_API Status cudaMemcpyToSymbolAsync(const void *Shadow, const void *From,
                                           size_t Size, size_t Offset, int,
                                           void *Stream) {
  return findSymbol(Shadow, [&](Allocation &A) {
    return Offset >= A.Size
               ? InvalidValue
               : cudaMemcpyAsync(addressIn(A, Offset), From, Size, 0, Stream);
  });
}
PTXFOLD_PER_THREAD(cudaMemcpyToSymbolAsync)

PTXFOLD_API Status cudaMemcpyToSymbol(const void *Shadow, const void *From,
                                      size_t Size, size_t Offset) {
  return cudaMemcpyToSymbolAsync(Shadow, From, Size, Offset, 0, nullptr);
}
PTXFOLD_PER_THREAD(cudaMemcpyToSymbol)

PTXFOLD_API Status cudaMemcpyFromSymbolAsync(void *To, const void *Shadow,
                                             size_t Size, size_t Offset, int,
                                             void *Stream) {
  return findSymbol(Shadow, [&](Allocation &A) {
    return Offset >= A.Size
               ? InvalidValue
               : cudaMemcpyAsync(To, addressIn(A, Offset), Size, 0, Stream);
  });
}
PTXFOLD_PER_THREAD(cudaMemcpyFromSymbolAsync)

PTXFOLD_API Status cudaMemcpyFromSymbol(void *To, const void *Shadow,
                                        size_t Size, size_t Offset) {
  return cudaMemcpyFromSymbolAsync(To, Shadow, Size, Offset, 0, nullptr);
}
PTXFOLD_PER_THREAD(cudaMemcpyFromSymbol)

// NOLINTEND(clang-diagnostic-reserved-identifier,readability-identifier-naming)
