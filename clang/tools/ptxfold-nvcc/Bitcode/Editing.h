//===- Editing.h - What both edits of the bitcode use -----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_BITCODE_EDITING_H
#define PTXFOLD_NVCC_BITCODE_EDITING_H

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace ptxfold::nvcc {

/// Reads \p Input, applies \p Edit and writes \p Output.
llvm::Error rewrite(const std::string &Input, const std::string &Output,
                    llvm::function_ref<llvm::Error(llvm::Module &)> Edit);

llvm::SmallVector<llvm::Function *> findRecursiveFunctions(llvm::Module &M);

inline bool isKernel(const llvm::GlobalValue &GV) {
  const auto *F = llvm::dyn_cast<llvm::Function>(&GV);
  return F && F->getCallingConv() == llvm::CallingConv::PTX_Kernel;
}

inline bool isReserved(const llvm::GlobalValue &GV) {
  return GV.getName().starts_with("llvm.") ||
         GV.getSection() == "llvm.metadata";
}

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_BITCODE_EDITING_H
