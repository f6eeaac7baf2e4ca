//===- Comparison.h - Runs both builds from the same memory -----*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Both builds give their threads turns in the same order, so even the order of
// atomics is the same. If their results still differ, two more experiments look
// for a cause that is no fault:
//
// 1. Both run with every fused multiply-add split. If they then agree, they
//    differ only in what they fuse.
// 2. nvcc's build runs with its threads in the opposite order. If that changes
//    its results wherever the builds differ, the kernel has a race.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_CHECK_COMPARISON_H
#define PTXFOLD_TOOLS_CHECK_COMPARISON_H

#include "Modules.h"
#include "Watch/Verdict.h"

namespace ptxfold::checker {

/// One run, which has been undone.
struct Trial {
  Changes Written;
  std::string Printed;
  Statistics Counts;
  std::optional<RunError> Failure;

  bool failedBy(RunError::CauseType Cause) const {
    return Failure && Failure->Cause == Cause;
  }
};

struct Finding {
  Verdict Result = Verdict::Skipped;
  std::string Note;
  uint64_t OurInstructions = 0;
};

class Comparison {
public:
  Comparison(LoadedModule &Module, DeviceMemory &Memory,
             const std::string &Kernel)
      : Module(Module), Memory(Memory),
        Reached(Module.symbols().reach(Kernel)) {}

  /// Runs nvcc's build, and forgives it for accesses out of bounds.
  Trial runTheirs(Launch L);
  /// Runs PTXFold's build, and judges it by \p Theirs, which has not failed.
  Finding judge(Launch L, const Trial &Theirs);

private:
  Trial run(Build B, Launch L, bool SplitsFMA = false);
  /// Leaves out what \p Again, if given, has different from \p Reference too.
  Difference compare(const Launch &L, const Trial &Reference,
                     const Trial &Other, const Trial *Again = nullptr) const;
  std::string describe(const Launch &L, const Allocation &A) const;
  Finding explain(Launch L, const Trial &Theirs, const Trial &Ours);

  LoadedModule &Module;
  DeviceMemory &Memory;
  SymbolTable::Reach Reached;
};

} // namespace ptxfold::checker

#endif // PTXFOLD_TOOLS_CHECK_COMPARISON_H
