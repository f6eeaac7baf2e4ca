//===- Comparison.h - Every kernel under every compiler ---------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Compiles and measures the inputs in parallel, and pairs up their kernels.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_COMPARE_COMPARISON_H
#define PTXFOLD_UTILS_COMPARE_COMPARISON_H

#include "Explanation.h"
#include "Metrics.h"
#include "Toolchain.h"

namespace ptxfold::compare {

struct MeasuredKernel : MachineKernel {
  Metrics Cost;
};

struct ComparedKernel {
  std::string File;
  /// Demangled, without its result and parameters.
  std::string Name;
  /// Stock's and the fork's are always there.
  PerCompiler<std::optional<MeasuredKernel>> Builds;
  Explanation Why;

  const Metrics &cost(Compiler Which) const { return Builds[Which]->Cost; }
};

struct Failure {
  std::string File;
  Compiler Which;
  std::string Message;
};

struct Comparison {
  std::vector<ComparedKernel> Kernels;
  std::vector<Failure> Failures;
};

struct ComparisonOptions {
  /// 0 for one on each core.
  unsigned Jobs = 0;
  /// Collect source lines and remarks, which takes one more compilation.
  bool Explain = false;
  bool ShowProgress = false;
  /// If not empty, each input's PTX is written to <compiler>/<stem>.ptx here.
  std::string PTXFolder;
};

Comparison compareFiles(llvm::ArrayRef<std::string> Files,
                        const Toolchain &Tools,
                        const ComparisonOptions &Options);

} // namespace ptxfold::compare

#endif // PTXFOLD_UTILS_COMPARE_COMPARISON_H
