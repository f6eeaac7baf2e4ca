//===- Origin.h - Where a generic pointer comes from ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Traces a pointer back through offsets, selects, phis, and the arguments and
// results of functions whose every call is in sight. It ends at a cast or at:
//
//   a CUDA kernel's pointer, by itself or inside a parameter     global
//   an alloca, or a device function's byval argument             local
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ANALYSIS_ORIGIN_H
#define PTXFOLD_ANALYSIS_ORIGIN_H

#include "Support/AddressSpaces.h"

namespace llvm {
class Instruction;
class Use;
class Value;

namespace ptxfold {

struct Origin {
  explicit Origin(const Value &Pointer);

  /// The space that any access through the pointer goes to, or Generic.
  unsigned AS = Space::Generic;
  /// The pointer may be null or outside its object. Then it may be outside a
  /// narrow space's window, and would not survive a cast there and back.
  bool MayStray = false;

  /// Why the space is generic: two that the pointer may be in,
  std::pair<unsigned, unsigned> Conflict = {Space::Generic, Space::Generic};
  /// or the value at which the trail ends.
  const Value *DeadEnd = nullptr;

  /// Whether the pointer itself, not just each access, is known to be in AS.
  bool isExact() const {
    return AS != Space::Generic && (!MayStray || AS == Space::Global);
  }
};

/// The space of \p Pointer if it is one of the sources above, or Generic.
unsigned spaceAtSource(const Value &Pointer);

bool isGenericPointer(const Value &V);

/// The space of the object that \p Pointer is an offset from, or Generic. This
/// is cheaper than a trace, and needs no inferred spaces.
unsigned spaceOfObject(const Value &Pointer);

inline bool mayPointToGlobalMemory(const Value &Pointer) {
  return !isWindow(spaceOfObject(Pointer));
}

/// The address of \p I, if it is generic and a specific one would do.
Use *genericAddressOf(Instruction &I);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ANALYSIS_ORIGIN_H
