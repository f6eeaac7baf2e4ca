//===- Summary.h - The measures, over all kernels ---------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The columns of every report, and their means.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_COMPARE_SUMMARY_H
#define PTXFOLD_TOOLS_COMPARE_SUMMARY_H

#include "Comparison.h"

namespace ptxfold::compare {

/// One column of the reports.
struct Measure {
  /// Its JSON key, its column heading, and its name in the summary.
  llvm::StringRef Key, Heading, Description;
  /// A count that is mostly zero is summed, and any other is averaged.
  enum { Count, RareCount } Kind;
  /// Returns nothing if the kernel has no such thing to count.
  std::optional<unsigned> (*Read)(const Metrics &);
  /// If not null, what the count is divided by.
  double (*Per)(const Metrics &) = nullptr;
  /// Whether two values can be compared only if the main loops are paired.
  bool OfMainLoop = false;

  std::optional<double> value(const Metrics &Cost) const;
  std::string format(const Metrics &Cost) const;
};

/// The measures that go with run time, followed by those of size.
llvm::ArrayRef<Measure> measures();
llvm::ArrayRef<Measure> speedMeasures();
llvm::ArrayRef<Measure> sizeMeasures();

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

/// The kernels that a compiler built.
unsigned countKernels(const Comparison &Result, Compiler Which);

} // namespace ptxfold::compare

#endif // PTXFOLD_TOOLS_COMPARE_SUMMARY_H
