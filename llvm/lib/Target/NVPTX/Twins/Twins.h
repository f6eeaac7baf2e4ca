//===- Twins.h - Kernels that do the work of several blocks -----*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A GPU starts only so many blocks in a microsecond, and a thread with one
// small load keeps too few bytes in flight. So a small kernel gets a twin, in
// which block B does the work of the kernel's blocks B * K to B * K + K - 1
// along x:
//
//   first = blockIdx.x * K;
//   if (all K blocks exist, and pass their bounds tests)
//     all their loads, then their arithmetic, then their stores;
//   else
//     for (b = first; b < min(first + K, width); ++b) body(b);
//
// The proof is the independence of blocks. CUDA lets them run in any order, or
// at once, so any interleaving that keeps each block's own order is an
// execution of the kernel. That needs no alias analysis.
//
//   Body.cpp        makes a function of the kernel that takes the block's index
//   Products.cpp    gives it the kernel's rounding
//   Obstacles.cpp   finds what could tell merged blocks from separate ones
//   Interleave.cpp  runs K copies of it in step
//   Twins.cpp       chooses K, and writes the twin
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TWINS_TWINS_H
#define PTXFOLD_TWINS_TWINS_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class Function;
class Module;
class TargetMachine;

namespace ptxfold {
struct MachineModel;
struct SubtargetDesc;

struct TwinContext {
  const TargetMachine &TM;
  const SubtargetDesc &Target;
  const MachineModel &Model;
  /// Marks the calls and merges the values that the pipeline will in the
  /// kernel.
  function_ref<void(Function &)> Simplify;
  /// Joins the blocks that inlining has left.
  function_ref<void(Function &)> Tidy;
};

/// Adds a twin for each kernel that asks for one and can have one. The kernels
/// themselves are left as they are.
bool makeTwins(Module &M, const TwinContext &Context);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_TWINS_TWINS_H
