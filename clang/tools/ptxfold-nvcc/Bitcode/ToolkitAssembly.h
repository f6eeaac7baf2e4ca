//===- ToolkitAssembly.h - The toolkit's assembly as IR ---------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_BITCODE_TOOLKITASSEMBLY_H
#define PTXFOLD_NVCC_BITCODE_TOOLKITASSEMBLY_H

#include "llvm/IR/Module.h"

namespace ptxfold::nvcc {

/// Replaces the assembly in those functions of the toolkit that IR can express.
void translateToolkitAssembly(llvm::Module &M);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_BITCODE_TOOLKITASSEMBLY_H
