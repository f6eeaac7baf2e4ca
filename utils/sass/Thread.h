//===- Thread.h - The state of one GPU thread -------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Registers and memory, and the decoded operands that name them.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_SASS_THREAD_H
#define PTXFOLD_UTILS_SASS_THREAD_H

#include "llvm/ADT/ArrayRef.h"
#include <array>
#include <functional>

namespace ptxfold::sass {

/// Wide enough for a 64-bit result and its carries.
using Wide = __uint128_t;

/// One array holds all registers, and these are the starts of its parts. A read
/// of RZ finds Zero, and a write to RZ or PT goes to Discarded.
enum Slot : unsigned {
  FirstOrdinary = 0,
  FirstUniform = 260,
  FirstPredicate = 520,
  FirstUniformPredicate = 528,
  BlockIndex = 536,
  Zero = 540,
  Discarded = 544,
  NumSlots = 548
};

struct Region {
  uint64_t Address;
  llvm::MutableArrayRef<uint8_t> Bytes;
};

struct Thread {
  enum Status { Running, Exited, Faulted };

  /// The bytes at \p Address. If there are none, the thread faults.
  uint8_t *find(llvm::ArrayRef<Region> Space, uint64_t Address, unsigned Size) {
    for (const Region &R : Space)
      if (Address >= R.Address && Address % Size == 0 &&
          Address - R.Address < R.Bytes.size() / Size * Size)
        return &R.Bytes[Address - R.Address];
    State = Faulted;
    return Nowhere.data();
  }

  std::array<uint32_t, NumSlots> Registers{};
  llvm::ArrayRef<Region> Memory;
  /// Constant bank N starts at the address N << 32.
  llvm::ArrayRef<Region> Constants;
  /// The index of the next instruction.
  size_t Next = 0;
  Status State = Running;
  std::array<uint8_t, 16> Nowhere{};
};

/// A register, a literal or a constant in a bank, of one or two words.
struct Operand {
  /// A negated register is its complement plus one, so that it can carry.
  Wide read(Thread &T) const {
    uint64_t Bits = T.Registers[Register];
    if (IsPair && !InBank)
      Bits |= uint64_t(T.Registers[Register + 1]) << 32;
    Bits += Literal;
    if (InBank) {
      unsigned Size = IsPair ? 8 : 4;
      const uint8_t *Bytes = T.find(T.Constants, Bits, Size);
      Bits = 0;
      memcpy(&Bits, Bytes, Size);
    }
    return Wide((Bits & Kept) ^ Flipped) + IsNegated;
  }

  void write(Thread &T, uint64_t Bits) const {
    T.Registers[Register] = Bits;
    if (IsPair)
      T.Registers[Register + 1] = Bits >> 32;
  }

  unsigned Register = Zero;
  uint64_t Literal = 0, Kept = ~uint64_t(0), Flipped = 0;
  bool IsPair = false, InBank = false, IsNegated = false;
};

/// A decoded instruction.
using Action = std::function<void(Thread &)>;

} // namespace ptxfold::sass

#endif // PTXFOLD_UTILS_SASS_THREAD_H
