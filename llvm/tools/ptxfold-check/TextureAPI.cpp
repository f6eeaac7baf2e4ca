//===- TextureAPI.cpp - CUDA's functions for textures ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The interpreter has no textures, so a kernel that reads one is skipped. These
// let the program go on to its other kernels. An array keeps no contents, so
// there is no function that reads one back.
//
//===----------------------------------------------------------------------===//

#include "Runtime.h"

using namespace ptxfold::checker;

namespace {
/// cudaChannelFormatDesc.
struct ChannelFormat {
  int X, Y, Z, W, Kind;
};
} // namespace

// NOLINTBEGIN(clang-diagnostic-reserved-identifier,readability-identifier-naming)

PTXFOLD_API ChannelFormat cudaCreateChannelDesc(int X, int Y, int Z, int W,
                                                int Kind) {
  return {X, Y, Z, W, Kind};
}

PTXFOLD_API Status cudaCreateTextureObject(uint64_t *Handle) {
  return answer(Handle, 1);
}
PTXFOLD_ALIAS(cudaCreateTextureObject, cudaCreateSurfaceObject)
PTXFOLD_ALIAS(cudaCreateTextureObject, cudaMallocArray)

PTXFOLD_API Status cudaDestroyTextureObject() { return Success; }
PTXFOLD_ALIAS(cudaDestroyTextureObject, cudaDestroySurfaceObject)
PTXFOLD_ALIAS(cudaDestroyTextureObject, cudaFreeArray)
PTXFOLD_ALIAS(cudaDestroyTextureObject, cudaMemcpyToArray)
PTXFOLD_ALIAS(cudaDestroyTextureObject, cudaMemcpyToArray_ptds)
PTXFOLD_ALIAS(cudaDestroyTextureObject, cudaMemcpy2DToArray)
PTXFOLD_ALIAS(cudaDestroyTextureObject, cudaMemcpy2DToArray_ptds)

// NOLINTEND(clang-diagnostic-reserved-identifier,readability-identifier-naming)
