//===- DeviceMemory.cpp - The memory that kernels see ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceMemory.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;
using namespace ptxfold::checker;

/// CUDA aligns allocations to this. It is also the least gap between two.
static constexpr uint64_t Alignment = 256;
/// The arena grows by huge pages.
static constexpr uint64_t Step = 2 << 20;

void Line::copyTo(uint8_t *To) const {
  if (Mask == UINT64_MAX)
    std::memcpy(To, Bytes.data(), Size);
  else
    for (uint64_t Rest = Mask; Rest; Rest &= Rest - 1)
      To[countr_zero(Rest)] = Bytes[countr_zero(Rest)];
}

uint64_t DeviceMemory::capacity() {
  static uint64_t Half = uint64_t(sysconf(_SC_PHYS_PAGES)) * getpagesize() / 2;
  return Half;
}

uint8_t *DeviceMemory::takeFromArena(uint64_t Size) {
  uint64_t Start = Next + Alignment, End = alignTo(Start + Size, Alignment);
  if (End > Mapped) {
    uint64_t Length = alignTo(End - Mapped, Step);
    void *Wanted = reinterpret_cast<void *>(Mapped);
    void *Got = mmap(Wanted, Length, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (Got != Wanted) {
      if (Got != MAP_FAILED)
        munmap(Got, Length);
      return nullptr;
    }
    madvise(Got, Length, MADV_HUGEPAGE);
    Mapped += Length;
  }
  Next = End;
  return reinterpret_cast<uint8_t *>(Start);
}

Allocation *DeviceMemory::allocate(Allocation::KindType Kind, uint64_t Size) {
  bool IsConst = Kind == Allocation::Const;
  if (Size > capacity() - Used || (IsConst && NextConst + Size > ConstEnd))
    return nullptr;
  uint8_t *Bytes = takeFromArena(Size);
  if (!Bytes)
    return nullptr;
  Used += Size;
  Allocation New{Kind, reinterpret_cast<uint64_t>(Bytes), Size, Bytes};
  if (IsConst)
    New.Address = std::exchange(
        NextConst, NextConst + alignTo(Size, Alignment) + Alignment);
  if (Kind == Allocation::Device)
    New.Blank.assign(divideCeil(Size, Line::Size), true);
  return &All.emplace(New.Address, std::move(New)).first->second;
}

bool DeviceMemory::adopt(void *Start, uint64_t Size) {
  auto Address = reinterpret_cast<uint64_t>(Start);
  auto Above = All.lower_bound(Address);
  if (findAllocation(Address) ||
      (Above != All.end() && Above->first - Address < Size))
    return false;
  All.emplace(Address, Allocation{Allocation::Registered, Address, Size,
                                  static_cast<uint8_t *>(Start)});
  return true;
}

/// Gives back the pages of \p PageSize that lie wholly within \p A.
template <typename Fn>
static void freePages(const Allocation &A, uint64_t PageSize, Fn Free) {
  uint64_t Begin = alignTo(A.Address, PageSize),
           End = alignDown(A.Address + A.Size, PageSize);
  if (Begin < End)
    Free(reinterpret_cast<void *>(Begin), End - Begin);
}

void DeviceMemory::release(Allocation &A) {
  if (A.Kind != Allocation::Registered) {
    Used -= A.Size;
    freePages(A, getpagesize(), [](void *Start, size_t Size) {
      madvise(Start, Size, MADV_DONTNEED);
    });
    freePages(A, Step, munmap);
  }
  Recent = nullptr;
  All.erase(uint64_t(A.Address));
}

Allocation *DeviceMemory::findAllocation(uint64_t Address) {
  if (Recent && Address - Recent->Address < Recent->Size)
    return Recent;
  auto Above = All.upper_bound(Address);
  if (Above == All.begin())
    return nullptr;
  Allocation &Below = std::prev(Above)->second;
  return Address - Below.Address < Below.Size ? Recent = &Below : nullptr;
}

uint8_t *DeviceMemory::findForHost(const void *Start, uint64_t Size,
                                   bool Writes) {
  auto Address = reinterpret_cast<uint64_t>(Start);
  Allocation *A = findAllocation(Address);
  if (!A || A->Kind == Allocation::Registered)
    return Address >= ArenaBegin && Address < Mapped
               ? nullptr
               : reinterpret_cast<uint8_t *>(Address);
  uint64_t Offset = Address - A->Address;
  if (Size > A->Size - Offset)
    return nullptr;
  if (Writes && !A->Blank.empty())
    std::fill(A->Blank.begin() + Offset / Line::Size,
              A->Blank.begin() + divideCeil(Offset + Size, Line::Size), false);
  return A->Bytes + Offset;
}

void DeviceMemory::record(Allocation &A, uint64_t Offset, uint64_t Size) {
  for (uint64_t End = Offset + Size; Offset < End;) {
    uint64_t Start = alignDown(Offset, Line::Size),
             Stop = std::min(End, Start + Line::Size);
    auto [Place, IsNew] = Places.try_emplace(A.Address + Start, Journal.size());
    if (IsNew) {
      Journal.push_back({&A, Start});
      std::memcpy(Journal.back().Bytes.data(), A.Bytes + Start,
                  std::min(Line::Size, A.Size - Start));
    }
    Journal[Place->second].Mask |= maskTrailingOnes<uint64_t>(Stop - Offset)
                                   << (Offset - Start);
    Offset = Stop;
  }
}

uint8_t *DeviceMemory::find(uint64_t Address, uint64_t Size, bool Writes) {
  Allocation *A = findAllocation(Address);
  if (!A || Size > A->Size - (Address - A->Address))
    return nullptr;
  if (Writes)
    record(*A, Address - A->Address, Size);
  return A->Bytes + (Address - A->Address);
}

Changes DeviceMemory::takeChanges() {
  for (Line &L : Journal) {
    uint8_t *Current = L.Home->Bytes + L.Offset;
    Line Old = L;
    std::memcpy(L.Bytes.data(), Current,
                std::min(Line::Size, L.Home->Size - L.Offset));
    Old.copyTo(Current);
  }
  Places.clear();
  sort(Journal,
       [](const Line &A, const Line &B) { return A.address() < B.address(); });
  return std::exchange(Journal, {});
}
