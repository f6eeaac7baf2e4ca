//===- Footprint.h - The memory that a loop touches -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Describes the global accesses of a loop as a few streams. The copies of an
// access in an unrolled loop belong to one stream:
//
//   for (i = 0; i < n; i += 2)        Start  Unit  PerTrip  Positions
//     *y += a[i * w] * x[i] +         y      1     0        0
//           a[i * w + w] * x[i + 1];  a      w     8        0, 4
//                                     x      1     8        0, 4
//
// The description is true only if the guards in Guards.h hold.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LOOPS_FOOTPRINT_H
#define PTXFOLD_LOOPS_FOOTPRINT_H

#include "Support/LoopAnalyses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace llvm {
class Instruction;
class Loop;
class SCEV;
class Type;
class Value;

namespace ptxfold {

/// In trip K, the member at position P is Start + (P + K * PerTrip) * Unit.
struct Progression {
  /// The limit on the magnitude of PerTrip and of each position.
  static constexpr int64_t MaxFactor = 1 << 28;

  const SCEV *Start, *Unit;
  int64_t PerTrip;
  int64_t LowestPosition = 0, HighestPosition = 0;
};

/// A progression of 32-bit indices that are extended to 64 bits.
struct NarrowIndex : Progression {
  bool IsSigned;
};

/// A progression of addresses that are accessed with one type. If the stream is
/// written, members at different positions have no byte in common.
struct Stream : Progression {
  const Value *Object;
  Type *Ty;
  int64_t Size;
  bool IsWritten = false;
  /// Whether nothing at all may write this memory.
  bool IsConstant = true;

  bool isInvariant() const { return PerTrip == 0; }
};

/// A stream's number, and a position in it.
using Place = std::pair<unsigned, int64_t>;

struct Footprint {
  /// The number of the last trip, which is one less than the count of trips.
  const SCEV *LastTrip;
  SmallVector<NarrowIndex, 4> Indices;
  SmallVector<Stream, 4> Streams;
  /// Has every access to global memory.
  MapVector<const Instruction *, Place> Places;
  /// The pairs of streams that only a test can tell apart.
  SmallVector<std::pair<unsigned, unsigned>> Conflicts;

  /// Whether a store must stay in the loop even if nothing overlaps.
  bool storesInEachTrip() const {
    return any_of(Streams, [](const Stream &S) {
      return S.IsWritten && !S.isInvariant();
    });
  }
};

/// Describes \p L, a loop of one block whose accesses are all simple and none
/// generic. Fails if a test could not bound them, or is unlikely to pass.
std::optional<Footprint> findFootprint(const Loop &L,
                                       const LoopAnalyses &Analyses);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_LOOPS_FOOTPRINT_H
