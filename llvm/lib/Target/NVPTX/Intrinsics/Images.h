//===- Images.h - Textures, samplers and surfaces -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// !nvvm.annotations marks the variables and kernel parameters that are images
// or samplers. PTX gives them opaque types, and instructions name them
// directly.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_INTRINSICS_IMAGES_H
#define PTXFOLD_INTRINSICS_IMAGES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Argument;
class Function;
class GlobalVariable;
class Module;

namespace ptxfold {

/// ".texref", ".samplerref" or ".surfref"; empty for anything else.
StringRef opaqueTypeOf(const GlobalVariable &GV);
StringRef opaqueTypeOf(const Argument &Arg);

/// A CUDA kernel receives a handle. An OpenCL one receives the image itself,
/// which can be named but not loaded.
bool passesImagesByName(const Module &M);

/// What follows the name in the declaration of \p GV, which has an opaque type.
Expected<std::string> opaqueInitializer(const GlobalVariable &GV);

/// Gives each use of a known image's handle its own call to
/// llvm.nvvm.texsurf.handle.internal, which selection replaces with the name.
void localizeImageHandles(Function &F);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_INTRINSICS_IMAGES_H
