//===- GPU.h - Run PTX through the CUDA driver ------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The driver is loaded at run time, so nothing here needs CUDA to build.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_RUN_GPU_H
#define PTXFOLD_UTILS_RUN_GPU_H

#include "Interpreter.h"

namespace ptxfold {

struct GPUReport {
  std::string Device;
  /// The duration of each timed launch.
  std::vector<float> Milliseconds;
};

/// Runs \p L on the first GPU. The buffers receive the results of that launch,
/// which also warms up for the \p TimedLaunches that follow. Each of those
/// starts from the original buffers.
llvm::Expected<GPUReport> runOnGPU(const std::string &PTX, Launch &L,
                                   unsigned TimedLaunches);

} // namespace ptxfold

#endif // PTXFOLD_UTILS_RUN_GPU_H
