//===- Images.h - Texture and surface functions -----------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_BITCODE_IMAGES_H
#define PTXFOLD_NVCC_BITCODE_IMAGES_H

#include "llvm/IR/Module.h"

namespace ptxfold::nvcc {

/// Replaces the calls that access textures and surfaces.
void defineImageFunctions(llvm::Module &M);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_BITCODE_IMAGES_H
