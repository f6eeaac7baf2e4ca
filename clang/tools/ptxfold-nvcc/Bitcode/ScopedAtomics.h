//===- ScopedAtomics.h - The __nv_atomic functions --------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_BITCODE_SCOPEDATOMICS_H
#define PTXFOLD_NVCC_BITCODE_SCOPEDATOMICS_H

#include "llvm/IR/Module.h"

namespace ptxfold::nvcc {

/// Replaces the calls of the `__nv_atomic_*` functions.
void defineScopedAtomics(llvm::Module &M);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_BITCODE_SCOPEDATOMICS_H
