//===- Comparison.h - Every kernel under every compiler ---------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Compiles and measures the inputs in parallel, and pairs up their kernels.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_COMPARE_COMPARISON_H
#define PTXFOLD_TOOLS_COMPARE_COMPARISON_H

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
  /// The program that made PTXFold's build, such as "ptxfold-nvcc".
  llvm::StringRef BuiltBy;
  /// PTXFold's build is always present, and so is at least one other.
  PerCompiler<std::optional<MeasuredKernel>> Builds;
  /// For the page: the builds with line tables, if the input has any. ptxas
  /// may schedule these a little differently.
  PerCompiler<std::optional<MeasuredKernel>> BuildsWithLines;
  Explanation Why;
  /// Whether the file was assembled with `ptxas -c`.
  bool Relocatable = false;

  const Metrics &cost(Compiler Which) const { return Builds[Which]->Cost; }
};

struct Failure {
  std::string File;
  /// The compilers that failed with this message, in order.
  llvm::SmallVector<Compiler, 3> Which;
  std::string Message;
  /// Whether that leaves nothing to compare.
  bool IsFatal = true;

  std::string describe() const;
};

/// Says that PTXFold's build of a file is not wholly what was asked for.
struct Warning {
  std::string File, Message;

  std::string describe() const { return File + ": " + Message; }
};

struct Comparison {
  std::vector<ComparedKernel> Kernels;
  std::vector<Failure> Failures;
  std::vector<Warning> Warnings;
};

struct ComparisonOptions {
  /// The number of parallel jobs; 0 means one for each core.
  unsigned Jobs = 0;
  /// Collect source lines and remarks, which takes one more compilation.
  bool Explain = false;
  /// Also find the source line of each instruction, which takes one more
  /// compilation and assembly for each compiler.
  bool LinkLines = false;
  bool ShowProgress = false;
  /// If not empty, receives <compiler>/<stem>.ptx for each input, and
  /// stock/<stem>.bc for IR that both back ends were given.
  std::string SaveFolder;
};

Comparison compareFiles(llvm::ArrayRef<std::string> Files,
                        const Toolchain &Tools,
                        const ComparisonOptions &Options);

} // namespace ptxfold::compare

#endif // PTXFOLD_TOOLS_COMPARE_COMPARISON_H
