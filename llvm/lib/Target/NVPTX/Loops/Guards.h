//===- Guards.h - The tests that choose a loop's version ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LOOPS_GUARDS_H
#define PTXFOLD_LOOPS_GUARDS_H

#include "Loops/Footprint.h"

namespace llvm::ptxfold {

/// The size and alignment of a wide access.
constexpr int64_t WideBytes = 16;

/// A stream whose neighbouring accesses can be joined if it is aligned.
struct WideStream {
  unsigned Number;
  /// The expected remainder of the stream's start, divided by WideBytes.
  int64_t Phase = 0;
  /// The distances between the starts of different threads, as 8-bit values.
  /// They are tested too, so that a warp does not run two versions in turn.
  SmallVector<const SCEV *, 2> RowStrides = {};
};

/// The values that are computed ahead of the loop.
struct Guards {
  /// Whether the footprint is true, and no two streams conflict.
  Value *Disjoint;
  /// Whether each wide stream has its phase. Null if there is no such stream.
  Value *Aligned = nullptr;
  /// An i32, which is right if Disjoint holds.
  Value *Trips;
  /// The start and the unit of each stream.
  SmallVector<Value *, 4> Starts, Units;
};

/// Whether the guards can be computed safely and cheaply ahead of \p L.
bool canEmitGuards(const Loop &L, const Footprint &Touched,
                   ScalarEvolution &SE);

/// Adds the guards to the preheader of \p L. They fail if the loop makes fewer
/// than \p MinTrips trips.
Guards emitGuards(const Loop &L, const Footprint &Touched,
                  ArrayRef<WideStream> Wide, unsigned MinTrips,
                  ScalarEvolution &SE);

} // namespace llvm::ptxfold

#endif // PTXFOLD_LOOPS_GUARDS_H
