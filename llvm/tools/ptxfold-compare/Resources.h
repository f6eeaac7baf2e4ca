//===- Resources.h - Registers, stack and spills ----------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads what `ptxas -v` says about each kernel.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_COMPARE_RESOURCES_H
#define PTXFOLD_TOOLS_COMPARE_RESOURCES_H

#include "Metrics.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"

namespace ptxfold::compare {

class ResourceLog {
public:
  /// \p Log must outlive this object.
  ResourceLog(llvm::StringRef Log, bool Relocatable);

  auto kernels() const { return llvm::make_first_range(ByKernel); }
  void read(const MachineKernel &Kernel, Metrics &Cost) const;

private:
  bool Relocatable;
  /// The part of the log from the start of each kernel to that of the next.
  llvm::MapVector<llvm::StringRef, llvm::StringRef> ByKernel;
  /// The line about each function's frame.
  llvm::StringMap<llvm::StringRef> Frames;
};

} // namespace ptxfold::compare

#endif // PTXFOLD_TOOLS_COMPARE_RESOURCES_H
