//===- Summary.h - The measures, over all kernels ---------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The columns of every report, their means, and what counts as a loss.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_COMPARE_SUMMARY_H
#define PTXFOLD_UTILS_COMPARE_SUMMARY_H

#include "Comparison.h"

namespace ptxfold::compare {

/// One column of the reports.
struct Measure {
  /// Its name in JSON, over a narrow column, and in a sentence.
  llvm::StringRef Key, Heading, Description;
  enum { Count, RareCount, PerAccess } Kind;
  /// For PerAccess, the dividend.
  unsigned (*Read)(const Metrics &);

  /// Nothing for a loop's measure in a kernel without a loop.
  std::optional<double> value(const Metrics &Cost) const;
  std::string format(const Metrics &Cost) const;
};

llvm::ArrayRef<Measure> measures();

/// The fork against another compiler, in one measure.
struct Aggregate {
  /// The kernels that have the measure under both compilers.
  unsigned Kernels = 0;
  /// The geometric mean of the fork's value over the other's.
  double Geomean = 1;
  unsigned ForkSum = 0, OtherSum = 0;
};

Aggregate aggregate(const Comparison &Result, const Measure &What,
                    Compiler Other);

/// A geomean, or both sums for a count that is mostly zero.
std::string formatAggregate(const Comparison &Result, const Measure &What,
                            Compiler Other);

/// Stock, and nvcc if it built any of the kernels.
llvm::SmallVector<Compiler, 2> baselines(const Comparison &Result);

/// How the fork's code is worse than the other compiler's; empty if it is not.
std::string describeLoss(const ComparedKernel &Kernel, Compiler Other);

/// The worst first.
std::vector<const ComparedKernel *> findLosses(const Comparison &Result,
                                               Compiler Other);

} // namespace ptxfold::compare

#endif // PTXFOLD_UTILS_COMPARE_SUMMARY_H
