//===- Memory.h - The oracle's memory ---------------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Sparse memory that knows its objects, its undefined bytes and its data races.
//
// Pointer arguments point into the arena: one huge global object whose bytes
// start as a hash of their address. An index may therefore wrap and land
// gigabytes away. Only the lines that a program touches are ever stored, and
// only those are mapped when its PTX runs, so any other access faults.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_MEMORY_H
#define PTXFOLD_UTILS_GENERATE_MEMORY_H

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/GlobalVariable.h"
#include <array>
#include <deque>
#include <optional>

namespace ptxfold::generate {

enum Space : unsigned {
  GenericSpace = 0,
  GlobalSpace = 1,
  SharedSpace = 3,
  ConstSpace = 4,
  LocalSpace = 5,
  ClusterSpace = 7,
};

/// The memory that pointers of \p AddressSpace reach. Each block is a cluster
/// of its own, so the cluster's shared memory is the block's.
inline Space homeOf(unsigned AddressSpace) {
  return AddressSpace == ClusterSpace ? SharedSpace : Space(AddressSpace);
}

/// The size of `extern __shared__` memory in every launch.
constexpr unsigned DynamicSharedBytes = 1288;
bool isDynamicShared(const llvm::GlobalVariable &GV);

struct Object {
  uint64_t Begin, Size;
  llvm::Align Alignment;
  Space Home;
  bool Writable;

  bool contains(uint64_t Address, uint64_t Bytes = 0) const {
    return Address - Begin <= Size && Bytes <= Size - (Address - Begin);
  }
};

enum AccessKind : uint8_t {
  Read = 1,
  Write = 2,
  /// An atomic add whose result is unused, so that its order does not show.
  Accumulate = 4,
  /// A read of bytes that nothing may ever write.
  ReadInvariant = 8,
};

struct Access {
  uint64_t Address, Size;
  unsigned Thread;
  AccessKind Kind;
};

class Memory {
public:
  static constexpr unsigned LineSize = 16;

  /// Objects other than the arena have addresses that depend on \p Placement.
  Memory(const llvm::DataLayout &DL, unsigned Placement);

  const llvm::DataLayout &layout() const { return DL; }
  const Object &arena() const { return Objects.front(); }
  const Object &place(uint64_t Size, llvm::Align Alignment, Space Home,
                      bool Writable = true);
  const Object &place(const llvm::GlobalVariable &GV);
  /// Gives a function an address, for indirect calls.
  void place(const llvm::Function &F);

  /// These return null where there is no such object.
  const Object *objectAt(uint64_t Address) const;
  const Object *objectOf(const llvm::GlobalValue &GV) const {
    return Symbols.lookup(&GV);
  }

  /// Records all of \p Accesses, or none if that would make a data race. The
  /// answer does not depend on the order in which accesses are recorded.
  bool claim(llvm::ArrayRef<Access> Accesses);
  /// Orders everything claimed so far before everything that follows.
  void synchronize();

  /// Returns nothing if a byte is undefined.
  std::optional<llvm::APInt> read(uint64_t Address, unsigned Size);
  void write(uint64_t Address, const llvm::APInt &Bits);
  void forget(uint64_t Address, uint64_t Size);
  void copy(uint64_t To, uint64_t From, uint64_t Size);

  /// The addresses of the arena's lines that were touched, in order.
  std::vector<uint64_t> arenaLines() const;
  static uint8_t initialByte(uint64_t Address);

private:
  struct Byte {
    static constexpr uint16_t ManyThreads = UINT16_MAX;

    uint8_t Value = 0;
    bool Defined = false;
    uint8_t KindsSinceBarrier = 0, KindsEver = 0;
    uint16_t Thread = 0;

    bool claim(const Access &A);
  };
  using Line = std::array<Byte, LineSize>;

  Byte &byteAt(uint64_t Address);

  const llvm::DataLayout &DL;
  uint64_t Gap, NextAddress;
  std::deque<Object> Objects;
  llvm::DenseMap<const llvm::GlobalValue *, const Object *> Symbols;
  std::deque<Line> Storage;
  llvm::DenseMap<uint64_t, Line *> Lines;
};

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_MEMORY_H
