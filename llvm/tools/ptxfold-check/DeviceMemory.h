//===- DeviceMemory.h - The memory that kernels see -------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An allocation is host memory at its own address, so managed and mapped memory
// need nothing more. Each has a gap around it, and no address is used twice.
//
// A run writes in place, while a journal keeps the old bytes. Taking the
// journal undoes the run, so its cost does not depend on the size of the
// buffers.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_CHECK_DEVICEMEMORY_H
#define PTXFOLD_TOOLS_CHECK_DEVICEMEMORY_H

#include "Interpreter/Interpreter.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <array>
#include <map>

namespace ptxfold::checker {

struct Allocation {
  enum KindType { Device, Managed, Pinned, Registered, Global, Const } Kind;
  /// A generic address.
  uint64_t Address, Size;
  uint8_t *Bytes;
  /// For a variable.
  std::string Name;
  /// False for a variable that only one build has.
  bool IsCompared = true;
  /// Which lines nothing has written. It is empty if the host can write them
  /// without telling.
  std::vector<bool> Blank;
};

/// What a run wrote to a few neighboring bytes.
struct Line {
  static constexpr uint64_t Size = 64;

  Allocation *Home;
  /// A multiple of Size.
  uint64_t Offset;
  /// One bit for each byte that was written.
  uint64_t Mask;
  std::array<uint8_t, Size> Bytes;

  uint64_t address() const { return Home->Address + Offset; }
  void copyTo(uint8_t *To) const;
};

/// In order of their addresses.
using Changes = std::vector<Line>;

class DeviceMemory : public ExternalMemory {
public:
  /// The bytes that all allocations together may have, and have now.
  static uint64_t capacity();
  uint64_t used() const { return Used; }

  /// Returns null if there is no room. The bytes are zeros.
  Allocation *allocate(Allocation::KindType Kind, uint64_t Size);
  /// Lets kernels use the program's own memory. False if they already can.
  bool adopt(void *Start, uint64_t Size);
  void release(Allocation &A);

  Allocation *findAllocation(uint64_t Address);
  /// The bytes for a copy by the host. Null if they are partly in an
  /// allocation, or were in one. Other addresses are taken for the host's own.
  uint8_t *findForHost(const void *Start, uint64_t Size, bool Writes);
  uint8_t *find(uint64_t Address, uint64_t Size, bool Writes) override;

  /// Undoes what kernels have written since the last call, and returns it.
  Changes takeChanges();

private:
  static constexpr uint64_t ArenaBegin = uint64_t(1) << 44;

  uint8_t *takeFromArena(uint64_t Size);
  void record(Allocation &A, uint64_t Offset, uint64_t Size);

  std::map<uint64_t, Allocation> All;
  Allocation *Recent = nullptr;
  uint64_t Used = 0, Next = ArenaBegin, Mapped = ArenaBegin,
           NextConst = ConstBegin;
  /// The old bytes, and the place of each line among them.
  Changes Journal;
  llvm::DenseMap<uint64_t, size_t> Places;
};

} // namespace ptxfold::checker

#endif // PTXFOLD_TOOLS_CHECK_DEVICEMEMORY_H
