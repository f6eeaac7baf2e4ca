//===- LoopSummary.h - What a loop counts, loads and does -------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every decision about a loop starts from this summary. Sizes and loads are
// estimates, for costs only. They also serve the middle end, where pointers are
// still generic and a struct is loaded by a short memcpy.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ANALYSIS_LOOPSUMMARY_H
#define PTXFOLD_ANALYSIS_LOOPSUMMARY_H

#include "Analysis/Inductions.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class ScalarEvolution;

namespace ptxfold {

struct MachineModel;

constexpr StringLiteral RemainderMark = "ptxfold.remainder";

/// Whether the code stays right if the threads of a warp run different copies
/// of \p I.
bool mayCopy(const Instruction &I);

/// Whether \p L is innermost, is entered by one branch and left by its latch,
/// and may be copied.
bool mayCopy(const Loop &L);

/// A loop's body, before its addresses are planned.
struct LoopSummary {
  enum Feature : uint8_t {
    /// A call that is more than arithmetic, or that may not be copied.
    Calls = 1,
    Assembly = 2,
    Atomics = 4,
    /// A volatile access, or an atomic one other than a relaxed update.
    Ordering = 8,
    Divisions = 16,
    /// A division that has a slow path behind a branch.
    SlowDivisions = 32,
    Writes = 64,
    /// An access to a local array, at an index that is not a constant.
    LocalIndices = 128
  };

  explicit LoopSummary(const Loop &L);

  bool hasAnyOf(unsigned Mask) const { return Features & Mask; }

  /// Whether a pragma, or an earlier plan, forbids more copies.
  bool isFinal() const;

  /// Whether ptxas would consider unrolling the loop, whatever its size.
  bool suitsPtxas() const;

  /// The register bytes that a trip loads from global memory, or 0 if some of
  /// those loads must wait for earlier work.
  uint64_t streamedBytes(ScalarEvolution &SE) const;

  const Loop &L;
  std::optional<ExitTest> Exit;
  /// Whether LLVM's unroller left this loop, and the planner asked to see it.
  bool IsRemainder;
  unsigned Features = 0;
  unsigned Size = 0;
  /// The part of Size that no planning of addresses removes.
  unsigned Work = 0;
  /// The most global loads with no store between them. These can be in flight
  /// together, each with a register of its own.
  unsigned MostWaiting = 0;
  /// The registers that all global loads of a trip fill.
  unsigned Loaded = 0;
  /// Whether a load could start before the previous trip has ended.
  bool LoadsOverlap = false;
  bool AccessesGlobalMemory = false;
};

/// ptxas unrolls small counted loops. In the copies it turns the constant
/// increments of a pointer into immediate offsets, but it repeats any
/// multiplication of an index, so the cheapest address depends on this answer.
/// \p Remains tells which instructions will be left in the loop.
bool ptxasWillUnroll(const Loop &L, const MachineModel &Model,
                     function_ref<bool(const Instruction &)> Remains);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ANALYSIS_LOOPSUMMARY_H
