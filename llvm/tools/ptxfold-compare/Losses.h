//===- Losses.h - Likely slowdowns ------------------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A loss is a difference in the machine code of a kind that has slowed real
// kernels down. Longer code alone is none.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_COMPARE_LOSSES_H
#define PTXFOLD_TOOLS_COMPARE_LOSSES_H

#include "Comparison.h"

namespace ptxfold::compare {

struct Loss {
  const ComparedKernel *Kernel = nullptr;
  /// The names of the rules that apply, for scripts.
  llvm::SmallVector<llvm::StringRef, 2> Causes;
  std::string Reason;
  /// The largest ratio among the causes. It only orders the losses.
  double Severity = 0;
};

std::optional<Loss> findLoss(const ComparedKernel &Kernel, Compiler Other);

/// Returns the losses against a compiler, the worst first.
std::vector<Loss> findLosses(const Comparison &Result, Compiler Other);

} // namespace ptxfold::compare

#endif // PTXFOLD_TOOLS_COMPARE_LOSSES_H
