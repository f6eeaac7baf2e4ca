//===- BuiltinVariables.h - threadIdx and its relatives ---------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_BITCODE_BUILTINVARIABLES_H
#define PTXFOLD_NVCC_BITCODE_BUILTINVARIABLES_H

#include "llvm/IR/Module.h"

namespace ptxfold::nvcc {

/// nvcc's C reads threadIdx, blockIdx, blockDim and gridDim as variables, and
/// takes their addresses. Each function that does gets copies of its own.
void defineBuiltinVariables(llvm::Module &M);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_BITCODE_BUILTINVARIABLES_H
