//===- MemoryModel.h - Scopes and orderings, in PTX's terms ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_MEMORYMODEL_H
#define PTXFOLD_SUPPORT_MEMORYMODEL_H

#include "Support/AddressSpaces.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/LLVMContext.h"
#include <optional>

namespace llvm::ptxfold {

enum class MemoryScope : uint8_t { Thread, Block, Cluster, Device, System };

enum class Semantics : uint8_t {
  Weak,
  NonCoherent,
  Volatile,
  // The remaining semantics have a scope.
  MMIO,
  Relaxed,
  Acquire,
  Release,
  AcquireRelease,
  SequentiallyConsistent,
};

/// Nothing if PTX has no such scope.
inline std::optional<MemoryScope> memoryScope(const LLVMContext &Context,
                                              SyncScope::ID ID) {
  return StringSwitch<std::optional<MemoryScope>>(
             Context.getSyncScopeName(ID).value_or(""))
      .Case("singlethread", MemoryScope::Thread)
      .Case("block", MemoryScope::Block)
      .Case("cluster", MemoryScope::Cluster)
      .Case("device", MemoryScope::Device)
      .Case("", MemoryScope::System)
      .Default(std::nullopt);
}

/// Whether another thread can write memory in \p AS. Where none can, PTX takes
/// no ordering and no `.volatile`.
inline bool isSharedWithOtherThreads(unsigned AS) {
  return AS != Space::Local && AS != Space::Const && AS != Space::Param;
}

/// The qualifiers between an instruction's name and its type, as in
/// `ld.acquire.gpu.global.u32`. A machine operand holds them as an integer.
struct AccessQualifiers {
  Semantics Order = Semantics::Weak;
  /// The thread scope prints no qualifier.
  MemoryScope Scope = MemoryScope::Thread;
  unsigned AS = Space::Generic;

  unsigned pack() const {
    return AS << 8 | static_cast<unsigned>(Scope) << 4 |
           static_cast<unsigned>(Order);
  }
  static AccessQualifiers unpack(unsigned Bits) {
    return {static_cast<Semantics>(Bits & 15),
            static_cast<MemoryScope>(Bits >> 4 & 15), Bits >> 8};
  }
};

} // namespace llvm::ptxfold

#endif // PTXFOLD_SUPPORT_MEMORYMODEL_H
