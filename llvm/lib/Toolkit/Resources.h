//===- Resources.h - What `ptxas -v` prints ---------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// For a whole program, ptxas compiles a copy of each callee for each kernel,
// and reports it after that kernel. In relocatable code it compiles and reports
// each function once, in no particular order.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLKIT_RESOURCES_H
#define PTXFOLD_TOOLKIT_RESOURCES_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

namespace ptxfold {

struct ResourceLog {
  /// All in bytes.
  struct Frame {
    unsigned Stack = 0, SpillStores = 0, SpillLoads = 0;

    unsigned spills() const { return SpillStores + SpillLoads; }
  };

  struct Kernel {
    unsigned Registers = 0, SharedBytes = 0;
    /// The stack of its deepest calls, or 0 if ptxas does not say.
    unsigned CumulativeStack = 0;
    /// Its own frame, and those that are reported between it and the next
    /// kernel.
    llvm::SmallVector<Frame, 1> Frames;
  };

  /// \p Log may hold the output of several runs.
  static ResourceLog parse(llvm::StringRef Log);

  llvm::StringMap<Kernel> Kernels;
  /// The last report on each function or kernel.
  llvm::StringMap<Frame> Frames;
};

} // namespace ptxfold

#endif // PTXFOLD_TOOLKIT_RESOURCES_H
