//===- Metrics.h - What a kernel's machine code costs -----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Static counts of a kernel. docs/comparing.md defines each of them.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_COMPARE_METRICS_H
#define PTXFOLD_TOOLS_COMPARE_METRICS_H

#include "Loops.h"

namespace ptxfold::compare {

struct Counts {
  unsigned Total = 0;
  unsigned Address = 0;
  unsigned Accesses = 0;
  unsigned Local = 0;
  unsigned Generic = 0;
  unsigned IndexedConstant = 0;
  unsigned Calls = 0;
  unsigned Fences = 0;

  unsigned slow() const {
    return Local + Generic + IndexedConstant + Calls + Fences;
  }
};

struct Metrics {
  Counts Whole;
  /// Every innermost loop.
  std::vector<LoopProfile> Loops;
  /// The counterpart of PTXFold's main loop if IsMainLoopPaired, and otherwise
  /// the loop that does the most.
  std::optional<LoopProfile> MainLoop;
  bool IsMainLoopPaired = false;
  /// The warps that the registers allow on one multiprocessor.
  unsigned Warps = 0;
  // These come from ptxas.
  unsigned Registers = 0;
  unsigned StackBytes = 0;
  unsigned SpillBytes = 0;

  bool isInMainLoop(const Instruction &I) const {
    return MainLoop && I.Loop == MainLoop->Number;
  }
  void pairMainLoop(const Metrics &WithPTXFold);
};

/// Counts a kernel's instructions, and marks those that compute addresses and
/// those of inner loops.
Metrics measure(llvm::MutableArrayRef<Instruction> Code);

} // namespace ptxfold::compare

#endif // PTXFOLD_TOOLS_COMPARE_METRICS_H
