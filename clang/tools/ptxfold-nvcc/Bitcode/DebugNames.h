//===- DebugNames.h - The source's names, for a debugger --------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_BITCODE_DEBUGNAMES_H
#define PTXFOLD_NVCC_BITCODE_DEBUGNAMES_H

#include "llvm/IR/Module.h"

namespace ptxfold::nvcc {

/// Debug information describes nvcc's C, in which `sum` is called
/// `__cuda_local_var_52_9_non_const_sum`, and functions and types have mangled
/// names. This gives them the names that they have in the source.
void restoreSourceNames(llvm::Module &M);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_BITCODE_DEBUGNAMES_H
