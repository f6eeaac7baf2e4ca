//===- Metrics.h - What a kernel's machine code costs -----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Static counts of a kernel. docs/comparing.md defines each of them.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_COMPARE_METRICS_H
#define PTXFOLD_UTILS_COMPARE_METRICS_H

#include "SASS.h"
#include "llvm/ADT/ArrayRef.h"

namespace ptxfold::compare {

struct Counts {
  unsigned Total = 0;
  unsigned Address = 0;
  unsigned Accesses = 0;
  unsigned Local = 0;
  unsigned Generic = 0;
};

struct Metrics {
  Counts Whole;
  /// The innermost loop with the most accesses; zeros if there is none.
  Counts Loop;
  // These come from ptxas.
  unsigned Registers = 0;
  unsigned StackBytes = 0;
  unsigned SpillBytes = 0;
};

/// Counts a kernel's instructions, and marks those that compute addresses and
/// those of the largest inner loop.
Metrics measure(llvm::MutableArrayRef<Instruction> Code);

} // namespace ptxfold::compare

#endif // PTXFOLD_UTILS_COMPARE_METRICS_H
