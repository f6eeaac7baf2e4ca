//===- Toolkit.h - The parts of a CUDA toolkit ------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_CLANG_TOOLKIT_H
#define PTXFOLD_CLANG_TOOLKIT_H

#include "Launcher.h"

namespace ptxfold {

/// NVIDIA's installer keeps these under one directory, and conda-forge does
/// not.
struct Toolkit {
  /// The directory for --cuda-path. Empty if clang should search for it.
  std::string Root;
  std::string Tools, Libraries;
  /// libcu++, CUB and Thrust, if they have a directory of their own.
  std::string CCCL;
};

Toolkit findToolkit(const Arguments &Given);

} // namespace ptxfold

#endif // PTXFOLD_CLANG_TOOLKIT_H
