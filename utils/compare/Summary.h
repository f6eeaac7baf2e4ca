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
  /// Its JSON key, its column heading, and its name in the summary.
  llvm::StringRef Key, Heading, Description;
  enum { Count, RareCount, PerAccess } Kind;
  /// Reads the count, which PerAccess then divides by the loop's accesses.
  unsigned (*Read)(const Metrics &);

  /// Returns nothing for a loop's measure if the kernel has no loop.
  std::optional<double> value(const Metrics &Cost) const;
  std::string format(const Metrics &Cost) const;
};

llvm::ArrayRef<Measure> measures();

/// Compares PTXFold with another compiler in one measure.
struct Aggregate {
  /// The kernels that have the measure under both compilers.
  unsigned Kernels = 0;
  /// The geometric mean of PTXFold's value divided by the other's.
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

/// Says how PTXFold's code is worse than the other compiler's, or returns an
/// empty string if it is not.
std::string describeLoss(const ComparedKernel &Kernel, Compiler Other);

/// Returns the kernels with a loss, the worst first.
std::vector<const ComparedKernel *> findLosses(const Comparison &Result,
                                               Compiler Other);

} // namespace ptxfold::compare

#endif // PTXFOLD_UTILS_COMPARE_SUMMARY_H
