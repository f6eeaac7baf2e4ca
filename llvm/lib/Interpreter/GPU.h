//===- GPU.h - Run PTX through the CUDA driver ------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The driver is loaded at run time, so nothing here needs CUDA to build.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_INTERPRETER_GPU_H
#define PTXFOLD_INTERPRETER_GPU_H

#include "Interpreter/Interpreter.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace ptxfold {

struct GPUReport {
  std::string Device;
  /// For each module, the median time of its timed launches.
  std::vector<float> Milliseconds;
};

/// Runs \p L on the first GPU with each of \p Modules, and calls \p Finished
/// with the module's index while the buffers hold its results. Those launches
/// also warm up for \p Rounds timed launches of each module, in rotation. Every
/// launch starts from the original buffers.
llvm::Expected<GPUReport>
compareOnGPU(llvm::ArrayRef<llvm::StringRef> Modules, Launch &L,
             unsigned Rounds, llvm::function_ref<void(size_t)> Finished);

inline llvm::Expected<GPUReport> runOnGPU(llvm::StringRef PTX, Launch &L,
                                          unsigned TimedLaunches) {
  return compareOnGPU(PTX, L, TimedLaunches, [](size_t) {});
}

} // namespace ptxfold

#endif // PTXFOLD_INTERPRETER_GPU_H
