//===- Memory.h - Where everything lies -------------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The address map, chosen so that a wrong address hits nothing: the spaces do
// not overlap, no object touches another, and buffers straddle the boundaries
// at which truncating or wrongly extending an address changes it.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_INTERPRETER_MEMORY_H
#define PTXFOLD_INTERPRETER_MEMORY_H

#include "Interpreter/Module.h"
#include <array>

namespace ptxfold {

/// What memory and registers hold before they are written.
inline constexpr uint8_t UnwrittenByte = 0xCD;
inline constexpr uint64_t UnwrittenSlot = 0x0101010101010101U * UnwrittenByte;

StringRef nameOf(Space S);

struct AddressRange {
  uint64_t Begin, End;

  bool contains(uint64_t Address) const {
    return Address >= Begin && Address < End;
  }
};

class AddressMap {
public:
  /// The least distance between two objects.
  static constexpr uint64_t Gap = 256;
  static constexpr AddressRange DynamicShared = {0x0080'0000, 0x0100'0000};
  static constexpr uint64_t FunctionSpacing = 16;

  explicit constexpr AddressMap(unsigned AddressBits)
      : IsWide(AddressBits == 64) {}

  /// Where the variables of \p S lie, as addresses of that space.
  AddressRange variables(Space S) const;
  AddressRange heap() const;
  uint64_t functionAddress(size_t Index) const;
  /// Places a buffer after the one that ends at \p PreviousEnd, which is 0 for
  /// the first. Fails if the address space is full.
  std::optional<uint64_t> placeBuffer(uint64_t Size,
                                      uint64_t PreviousEnd) const;

  /// The offset that turns an address of \p S into a generic one.
  constexpr uint64_t window(Space S) const {
    if (S >= Space::Global)
      return 0;
    return IsWide ? 0x7f00'1000'0000 + unsigned(S) * 0x1'1000'0000
                  : 0xc000'0000 + unsigned(S) * WindowSize;
  }
  Space spaceOfGeneric(uint64_t Address) const {
    if (Address >= window(Space::Shared))
      for (Space S : {Space::Shared, Space::Const, Space::Param, Space::Local})
        if (Address - window(S) < WindowSize)
          return S;
    return Space::Global;
  }

  static constexpr uint64_t LocalBase = 0x0400'0000;

private:
  static constexpr uint64_t WindowSize = 0x1000'0000;

  bool IsWide;
};

/// Everything but local memory, which each thread keeps.
class Memory {
public:
  struct Object {
    std::string Description;
    uint64_t Address = 0, Size = 0;
    ArrayRef<uint8_t> Initializer;
    /// Null until the first access, unless the bytes are the caller's.
    uint8_t *Bytes = nullptr;
    std::vector<uint8_t> Storage;
  };

  void add(Space S, Object New);
  /// False if no object starts at \p Address.
  bool remove(Space S, uint64_t Address);
  /// Forgets what the last block left in shared memory.
  void resetShared();

  /// Null unless all \p Size bytes lie within one object.
  uint8_t *find(Space S, uint64_t Address, uint64_t Size);
  /// Null if \p S has no objects.
  const Object *nearest(Space S, uint64_t Address) const;

private:
  /// Sorted by address.
  std::array<std::vector<Object>, unsigned(Space::Generic)> Objects;
};

} // namespace ptxfold

#endif // PTXFOLD_INTERPRETER_MEMORY_H
