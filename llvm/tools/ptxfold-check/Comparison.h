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
// A twin must leave exactly the bytes that PTXFold's kernel does. It runs the
// blocks in another order, so that is not asked of bytes that change when each
// block runs alone, as with atomics.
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

/// Blocks of a grid. None stands for the whole launch, as it is given.
using BlockList = llvm::ArrayRef<Dim3>;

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
  /// Runs the twin \p Name, which merges \p Copies blocks, on the part of the
  /// grid that has L.OnlyBlock. Judges it by PTXFold's kernel on that part.
  Finding judgeTwin(Launch L, const Trial &Theirs, const std::string &Name,
                    uint32_t Copies);

private:
  enum Precision { Rounded, Exact };

  Trial run(Build B, Launch L, bool SplitsFMA = false, BlockList Blocks = {});
  Trial runEachAlone(Launch L, BlockList Blocks);
  /// Leaves out what \p Again, if given, has different from \p Reference too.
  Difference compare(const Launch &L, const Trial &Reference,
                     const Trial &Other, const Trial *Again = nullptr,
                     Precision Asked = Rounded) const;
  std::string describe(const Launch &L, const Allocation &A) const;
  Finding explain(Launch L, const Trial &Theirs, const Trial &Ours);

  LoadedModule &Module;
  DeviceMemory &Memory;
  SymbolTable::Reach Reached;
};

} // namespace ptxfold::checker

#endif // PTXFOLD_TOOLS_CHECK_COMPARISON_H
