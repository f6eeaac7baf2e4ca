//===- Memory.cpp - Where everything lies ---------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Places objects, and finds the one that an address falls in.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Memory.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ptxfold {

StringRef nameOf(Space S) {
  static constexpr StringRef Names[] = {"shared", "const",  "param",
                                        "local",  "global", "generic"};
  return Names[unsigned(S)];
}

// The caller's const memory lies between const variables and parameters.
static_assert(ExternalMemory::ConstBegin ==
              AddressMap(64).window(Space::Const) + 0x0280'0000);

AddressRange AddressMap::variables(Space S) const {
  switch (S) {
  case Space::Shared:
    return {0x400, DynamicShared.Begin - Gap};
  case Space::Const:
    return {0x0200'0000, 0x0280'0000};
  case Space::Param:
    return {0x0300'0000, 0x0380'0000};
  case Space::Local:
    return {LocalBase, 0x0480'0000};
  default:
    uint64_t Begin = IsWide ? 0x12'9000'0000 : 0x0800'0000;
    return {Begin, Begin + 0x4000'0000};
  }
}

AddressRange AddressMap::heap() const {
  uint64_t Begin = variables(Space::Global).End + 0x0100'0000;
  return {Begin, Begin + 0x0400'0000};
}

uint64_t AddressMap::functionAddress(size_t Index) const {
  return (IsWide ? 0x5'0500'0000 : 0x0500'0000) + Index * FunctionSpacing;
}

std::optional<uint64_t> AddressMap::placeBuffer(uint64_t Size,
                                                uint64_t PreviousEnd) const {
  // The CUDA driver aligns allocations to this.
  constexpr uint64_t Alignment = 256;
  uint64_t Below = Size > Alignment ? alignTo(Size / 2, Alignment) : 0;
  if (IsWide) {
    // Across a multiple of 4 GiB, where an add carries into the high half.
    constexpr uint64_t Spacing = uint64_t(1) << 38;
    uint64_t Address = alignTo(PreviousEnd + Spacing, Spacing) - Below;
    if (Address + Size >= window(Space::Shared))
      return std::nullopt;
    return Address;
  }
  constexpr uint64_t Spacing = 0x0100'0000;
  uint64_t Address = PreviousEnd ? alignTo(PreviousEnd + Spacing, Spacing)
                                 : 0x8000'0000 - Below;
  if (Address <= heap().End || Address + Size >= window(Space::Shared) ||
      Size >= 0x8000'0000)
    return std::nullopt;
  return Address;
}

template <typename ListT>
static auto firstAbove(ListT &List, uint64_t Address) {
  return partition_point(
      List, [&](const Memory::Object &O) { return O.Address <= Address; });
}

void Memory::add(Space S, Object New) {
  std::vector<Object> &List = Objects[unsigned(S)];
  auto Position = firstAbove(List, New.Address);
  List.insert(Position, std::move(New));
}

bool Memory::remove(Space S, uint64_t Address) {
  std::vector<Object> &List = Objects[unsigned(S)];
  auto Above = firstAbove(List, Address);
  if (Above == List.begin() || Above[-1].Address != Address)
    return false;
  List.erase(Above - 1);
  return true;
}

void Memory::resetShared() {
  for (Object &O : Objects[unsigned(Space::Shared)])
    O.Bytes = nullptr;
}

uint8_t *Memory::find(Space S, uint64_t Address, uint64_t Size) {
  std::vector<Object> &List = Objects[unsigned(S)];
  auto Above = firstAbove(List, Address);
  if (Above == List.begin())
    return nullptr;
  Object &O = Above[-1];
  uint64_t Offset = Address - O.Address;
  if (Offset >= O.Size || Size > O.Size - Offset)
    return nullptr;
  if (!O.Bytes) {
    O.Storage.assign(O.Size, S == Space::Shared ? UnwrittenByte : 0);
    copy(O.Initializer, O.Storage.begin());
    O.Bytes = O.Storage.data();
  }
  return O.Bytes + Offset;
}

const Memory::Object *Memory::nearest(Space S, uint64_t Address) const {
  const std::vector<Object> &List = Objects[unsigned(S)];
  if (List.empty())
    return nullptr;
  auto Above = firstAbove(List, Address);
  if (Above == List.begin())
    return &*Above;
  const Object &Below = Above[-1];
  uint64_t End = Below.Address + Below.Size;
  if (Above == List.end() || Address < End ||
      Address - End <= Above->Address - Address)
    return &Below;
  return &*Above;
}

} // namespace ptxfold
