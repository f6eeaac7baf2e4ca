//===- Tolerance.h - Undefined behaviour that nvcc defines ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// CUDA programs rely on what the hardware does in some cases that C++ leaves
// undefined. clang has no flag for these, so its IR is edited before any
// optimization. The manual lists them.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_BITCODE_TOLERANCE_H
#define PTXFOLD_NVCC_BITCODE_TOLERANCE_H

#include "llvm/IR/Module.h"

namespace ptxfold::nvcc {

void tolerateUndefinedBehavior(llvm::Module &M);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_BITCODE_TOLERANCE_H
